// Turns the violations of a trial into stored findings.
#pragma once

#include "fuzz/run/search/trial_context.h"

// Counts each violation of the last trial, and stores, confirms and announces those that the store
// wants. Confirming uses the JVM up.
bool record_findings(trial_context *trials, GError **error);
