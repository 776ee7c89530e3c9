// Makes a flaky test fail on demand: measures it, searches for pauses, and confirms them.
#pragma once

#include "fuzz/diagnose/amplify/run_log.h"
#include "fuzz/judge/known/known.h"

typedef enum {
    AMPLIFY_RAISED,
    AMPLIFY_NO_EFFECT,
    AMPLIFY_INCONCLUSIVE, // too few runs to say that
    AMPLIFY_FAILS_ANYWAY, // in most runs, so nothing was searched
    AMPLIFY_MEASURED,     // the user gave the pauses
} amplify_outcome;

typedef struct {
    amplify_outcome outcome;
    const char *signature; // NULL if nothing failed
    run_count baseline;
    run_count amplified; // fresh runs with `pauses`; with no effect, all runs of the search
    pause_set pauses;
    unsigned runs;           // of the command in all, surveys aside
    unsigned search_runs;    // with pauses, before those that confirmed the answer
    unsigned other_failures; // under pauses, with another signature
    unsigned slowed_runs;
    int64_t time_needed; // for an answer, beyond what was spent; only if inconclusive
} amplify_result;

typedef struct {
    const char *signature; // interned, or NULL for the failure that the command shows by itself
    int64_t started;
    int64_t duration; // 0 is one that suits the command
    uint64_t seed;
    const known_list *proven;   // the pauses that have brought bugs out
    const jdk_version *version; // NULL if it is not known
} amplify_goal;

// Each takes a log that has at least one plain run.

// Appends the reached_place of each place that the test reaches to `places`.
amplify_result amplify_search(run_log *log, amplify_goal goal, GArray *places);

// Runs the command `runs` times with the pauses.
amplify_result amplify_measure(run_log *log, const char *signature, const pause_set *pauses,
                               unsigned runs);
