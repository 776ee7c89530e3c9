// Shrinks a plan while its signature still comes back about as quickly, and then tunes it.
#pragma once

#include "fuzz/diagnose/replay/measure.h"
#include "fuzz/judge/known/known.h"

typedef struct minimizer minimizer;

struct minimizer {
    runner *runner;
    const known_list *known;
    int64_t deadline;
    // Called as the work goes on, with `improved` when `best` has changed.
    bool (*report)(const minimizer *self, bool improved, GError **error);
    void *context;

    plan best;
    const char *phase;
    unsigned candidates;
    bool reproduces;
    plan_course first;  // of the search for the first hit
    bool is_minimal;    // every simplification was tried
    int64_t run_length; // of the runs in `before` and `after`
    measurement before;
    measurement after; // on fresh runs, which played no part in choosing `best`
};

// `best` holds the plan to begin with. An interruption keeps the best so far.
bool minimize(minimizer *outer, GError **error);
