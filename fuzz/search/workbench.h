// What every job does with a trial, wherever its plan came from.
#pragma once

#include "fuzz/search/campaign.h"

typedef struct {
    campaign *run;
    territory *where;
    runner *runner;
    GArray *history;  // the plans that the JVM has run
    aim_list aims;    // from the last trial that was watched
    unsigned novelty; // grows with what the trials add to the coverage
    int64_t age;      // of the JVM, before the last trial
    bool found_new;   // the last trial had a violation that no known bug explains
} workbench;

// Makes the plan obey the run's options, and notes it in the history.
void workbench_take_plan(workbench *self, plan *subject);

// Runs a trial, and adds it to the run's counts and coverage. harvest_trial must follow.
bool workbench_trial(workbench *self, const plan *subject, uint32_t watch, GError **error);
