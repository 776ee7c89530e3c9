// Runs the user's command, with our agent in each JVM that it starts.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/diagnose/amplify/experiment.h"

typedef struct test_runner test_runner;

typedef struct {
    char **command;
    const char *jdk;    // to run it on, or NULL for its own
    unsigned jobs;      // at most MOST_AT_ONCE
    bool checks_pauses; // a pause in a place that is missing or unsafe is an error
    int64_t deadline;   // a run is abandoned then, or once `interrupted` returns true
    bool (*interrupted)(void);
} test_runner_settings;

test_runner *test_runner_open(test_runner_settings settings, GError **error);
void test_runner_close(test_runner *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(test_runner, test_runner_close)

experiment test_runner_experiment(test_runner *self);

// Lowers the number of runs at a time.
void test_runner_limit_jobs(test_runner *self, unsigned jobs);

// False, and sets `error`, if it was an error that stopped the experiment.
bool test_runner_check(test_runner *self, GError **error);

// The libjvm.so of the JVMs with this name, or of the last kind for NULL; NULL before any run.
const char *test_runner_libjvm(const test_runner *self, const char *jvm);

// The file with the output of the latest run that failed in this way, or NULL.
const char *test_runner_log_of(const test_runner *self, const char *signature);
