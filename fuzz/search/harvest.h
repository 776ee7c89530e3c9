// Turns the violations of a trial into stored findings.
#pragma once

#include "fuzz/search/campaign.h"

// Counts each violation of the runner's last trial, and stores, confirms and announces those that
// the store wants. Confirming replaces the runner's JVM. `age` is that JVM's before the trial, and
// `history` holds the plans that it has run.
bool harvest_trial(campaign *run, territory *where, runner *source, int64_t age,
                   const GArray *history, GError **error);
