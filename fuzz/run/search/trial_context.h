// What every job does with a trial, wherever its plan came from.
#pragma once

#include "fuzz/run/search/campaign.h"

typedef struct {
    plan plan;
    unsigned trials;
    uint32_t time_limit;
} past_plan;

typedef struct {
    campaign *run;
    jdk_state *where;
    runner *runner;
    GArray *history;  // of past_plan: what the JVM has run
    aim_list aims;    // from the last trial that was watched
    unsigned novelty; // grows with what the trials add to the coverage
    int64_t spent;
    uint64_t jvms;
    bool is_paired; // with a baseline: the other build runs the same plans
    bool is_replay; // its trials compare a finding with the baseline
    bool found_new; // the last trial had a violation that no known bug explains
} trial_context;

// `self` is all zeros.
void trial_context_open(trial_context *self, campaign *run, jdk_state *where, uint64_t seed);
void trial_context_close(trial_context *self);

// Makes the plan obey the run's options, and notes it in the history.
void trial_context_take_plan(trial_context *self, plan *subject);

// Runs a trial, and adds it to the run's counts and coverage. record_findings must follow.
bool trial_context_run(trial_context *self, const plan *subject, uint32_t watch, GError **error);

// The same for a trial that the runner has run already.
void trial_context_count(trial_context *self);
