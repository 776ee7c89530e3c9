// Runs the user's command, with our agent in each JVM that it starts.
#pragma once

#include "fuzz/amplify/experiment.h"
#include "fuzz/base/error.h"

typedef struct runner runner;

typedef struct {
    char **command;
    const char *jdk;    // to run it on, or NULL for its own
    unsigned jobs;      // at most MOST_AT_ONCE
    bool checks_pauses; // a pause in a place that is missing or unsafe is an error
    int64_t deadline;   // a run is abandoned then, or once `interrupted` returns true
    bool (*interrupted)(void);
} runner_settings;

runner *runner_open(runner_settings settings, GError **error);
void runner_close(runner *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(runner, runner_close)

experiment runner_experiment(runner *self);

// Lowers the number of runs at a time.
void runner_limit_jobs(runner *self, unsigned jobs);

// False, and sets `error`, if it was an error that stopped the experiment.
bool runner_check(runner *self, GError **error);

// The libjvm.so of the JVMs with this name, or of the last kind for NULL; NULL before any run.
const char *runner_libjvm(const runner *self, const char *jvm);

// The file with the output of the latest run that failed in this way, or NULL.
const char *runner_log_of(const runner *self, const char *signature);
