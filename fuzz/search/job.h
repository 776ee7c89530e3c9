// One job of a run: it gives JVM after JVM a life of trials, and chooses their plans.
#pragma once

#include "fuzz/search/campaign.h"

// Returns when the run is over.
bool job_run(campaign *run, uint64_t seed, GError **error);
