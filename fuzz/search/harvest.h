// Turns the violations of a trial into stored findings.
#pragma once

#include "fuzz/search/workbench.h"

// Counts each violation of the last trial, and stores, confirms and announces those that the store
// wants. Confirming uses the JVM up.
bool harvest_trial(workbench *bench, GError **error);
