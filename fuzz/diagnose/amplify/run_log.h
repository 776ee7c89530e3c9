// The log of an experiment: how long the command takes, how it fails by itself, and
// whether a run under pauses showed that same failure.
#pragma once

#include "fuzz/diagnose/amplify/experiment.h"

typedef struct {
    unsigned runs;
    unsigned failures;
} run_count;

typedef struct {
    experiment command;
    bool stopped;
    GArray *times;        // of the runs without pauses, sorted
    GHashTable *natural;  // interned signature -> how many of those runs had it
    GHashTable *provoked; // the same for runs with pauses
    unsigned paused_runs;
    unsigned slowed_runs; // time-outs that the pauses may have caused

    unsigned rounds; // of new groups that the search has tried
    pause_set lead;  // the best of an earlier search, which is yet to be confirmed afresh
    const char *lead_signature;
} run_log;

run_log run_log_new(experiment command);
void run_log_clear(run_log *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(run_log, run_log_clear)

// At most MOST_AT_ONCE runs.
void run_log_run_plain(run_log *self, unsigned runs);

// For a run that was made earlier.
void run_log_note_time(run_log *self, int64_t time);

// A result has no signature where the run passed or only timed out because it was held up.
// False once stopped.
bool run_log_run_paused(run_log *self, test_run *runs, unsigned total);

// The median time of a run without pauses; 0 before the first.
int64_t run_log_usual_time(const run_log *self);

// How long a run may take before it counts as hung.
int64_t run_log_time_limit(const run_log *self);

run_count run_log_baseline(const run_log *self, const char *signature);
run_count run_log_provoked(const run_log *self, const char *signature);

// The most frequent signature in `natural` or `provoked`, or NULL.
const char *commonest_signature(GHashTable *counts);

double failure_rate(run_count counts);
