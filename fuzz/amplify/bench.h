// Keeps the books of an experiment: how long the command takes, how it fails by itself, and
// whether a run under pauses showed that same failure.
#pragma once

#include "fuzz/amplify/experiment.h"

typedef struct {
    unsigned runs;
    unsigned failures;
} tally;

typedef struct {
    experiment command;
    bool stopped;
    GArray *times;        // of the runs without pauses, sorted
    GHashTable *natural;  // interned signature -> how many of those runs had it
    GHashTable *provoked; // the same for runs with pauses
    unsigned paused_runs;
    unsigned slowed_runs; // time-outs that the pauses may have caused
} bench;

bench bench_new(experiment command);
void bench_clear(bench *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bench, bench_clear)

void bench_run_plain(bench *self);

// The result has no signature where the run passed or only timed out because it was held up.
// False once stopped.
bool bench_run_paused(bench *self, const pause_set *pauses, run_result *result);

// The median time of a run without pauses; 0 before the first.
int64_t bench_usual_time(const bench *self);

// How long a run may take before it counts as hung.
int64_t bench_time_limit(const bench *self);

tally bench_baseline(const bench *self, const char *signature);
tally bench_provoked(const bench *self, const char *signature);

// The most frequent signature in `natural` or `provoked`, or NULL.
const char *commonest_signature(GHashTable *counts);

double tally_rate(tally counts);
