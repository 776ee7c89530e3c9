// Names the failure of a run, in the same way as `triage`.
#pragma once

#include "fuzz/diagnose/amplify/experiment.h"

#include <time.h>

enum {
    STATUS_KILLED = -1, // it outlasted its limit
};

typedef struct {
    int status;
    const char *log;    // the file with the run's output; what else was read is appended to it
    const char *hs_err; // a file that may not exist
    const char *libjvm; // or NULL
    struct timespec started;
} run_remains;

// Sets the result's `signature` and `is_timeout`.
void verdict_of_run(const run_remains *run, run_result *result);
