// Looks for pauses that bring a failure about. It tries groups of places, halves a group that
// works, and then looks for the sharpest form of what is left.
#pragma once

#include "fuzz/diagnose/amplify/groups.h"

typedef struct {
    run_log *log;
    GArray *places;        // reached_place; the search corrects their hits as it learns
    const char *signature; // NULL: search_try sets it to the first failure that recurs
    uint64_t random;
    unsigned chance_failures; // under new groups, which did not recur
    int64_t refine_until;     // later, a group that works is handed over as it is
    bool failures_are_slow;   // as hangs are, so fewer of them must do as evidence
    group lead; // the best so far, if the test often fails with it; most new groups are added to it
} search;

// Tries a few new groups. True if the failure recurred under one; `found` is then what it came down
// to.
bool search_try(search *self, group *found);
