// Looks for pauses that bring a failure about. It tries random groups of functions at once, and
// halves a group that works. A group shares a budget of time, so each half is paused twice as hard.
#pragma once

#include "fuzz/amplify/bench.h"

typedef struct {
    bench *bench;
    GArray *functions;     // reached_function; the search corrects their hits as it learns
    const char *signature; // NULL: search_try sets it to the first failure that recurs
    uint64_t random;
    int64_t refine_until;   // later, a group that works is handed over as it is
    bool failures_are_slow; // as hangs are, so fewer of them must do as evidence
} search;

// Tries one new group. True if the failure recurred under it; `found` is then what it came down to.
bool search_try(search *self, pause_set *found);
