// One plan that has shown a finding, as it is replayed on both builds.
#pragma once

#include "fuzz/judge/baseline/sequential.h"
#include "fuzz/run/jvm/runner.h"

typedef struct {
    char *signature;
    char *build; // the id of the one that showed it
    char *seed;  // of that example, if it is this run's
    context_set context;
    bool is_on_new; // it was the new build
    plan plan;      // cut down to what both builds can run
    char *loss;     // the first thing that this cost, or NULL

    // The size of the next pair. Both builds get the same number of trials, not the same time,
    // since one may be much slower.
    unsigned trials;
    unsigned trials_per_jvm;
    unsigned enough_hits;

    sequential_test test;
    double risk; // 0 before its first pair
    change_kind change;
    int64_t first_cost; // of the trial that showed it
    int64_t spent;
    unsigned pairs_with_hits;
    bool is_busy; // a job is replaying it, and alone may change the plan and the sizes
} comparison_case;

// `shown` is a plan that expects the signature.
comparison_case *case_new(const char *signature, const plan *shown, jdk *const builds[SIDE_COUNT]);
void case_free(comparison_case *self);

// Whether the finding ends its JVM.
bool case_is_fatal(const comparison_case *self);

// What the runner's last trial adds to a pair. No checks if it could not be judged.
hit_count case_count_trial(const comparison_case *self, const runner *in);

// Adds a pair that took this long, decides if it can, and sizes the next one.
void case_add_pair(comparison_case *self, const hit_count pair[SIDE_COUNT], int64_t time,
                   uint64_t *random);

// How long it may take to get one more pair with a hit.
double case_pair_seconds(const comparison_case *self);

measured_change case_change(const comparison_case *self);
