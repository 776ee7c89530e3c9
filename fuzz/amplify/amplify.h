// Makes a flaky test fail on demand: measures it, searches for pauses, and confirms them.
#pragma once

#include "fuzz/amplify/bench.h"

typedef enum {
    AMPLIFY_RAISED,
    AMPLIFY_NO_EFFECT,
    AMPLIFY_FAILS_ANYWAY, // in most runs, so nothing was searched
    AMPLIFY_MEASURED,     // the user gave the pauses
} amplify_outcome;

typedef struct {
    amplify_outcome outcome;
    const char *signature; // NULL if nothing failed
    tally baseline;
    tally amplified; // fresh runs with `pauses`; with no effect, all runs of the search
    pause_set pauses;
    unsigned runs;           // of the command in all, surveys aside
    unsigned functions;      // that the test reaches and that may be paused
    unsigned other_failures; // under pauses, with another signature
    unsigned slowed_runs;
} amplify_result;

// `signature` is interned, or NULL for the failure that the command shows by itself. A `duration`
// of 0 is one that suits the command.
amplify_result amplify_search(experiment command, const char *signature, int64_t duration,
                              uint64_t seed);

// Runs the command `runs` times with the pauses.
amplify_result amplify_measure(experiment command, const char *signature, const pause_set *pauses,
                               unsigned runs);
