// A run's counts.
#pragma once

#include "fuzz/run/search/campaign.h"

// Adds one trial. The caller holds the lock.
void totals_add(campaign *self, jdk_state *where, const verdict *result);

typedef struct {
    uint64_t trials;
    uint64_t judged;
    unsigned functions;
    unsigned findings;
} progress;

// Also adds a point to the run's history, when one is due.
progress totals_progress(campaign *self);

// What store_checkpoint takes.
json_t *totals_describe(campaign *self);
