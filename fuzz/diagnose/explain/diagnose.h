// Says where in the VM a finding goes wrong. It knows no bug, and never reads the known list.
#pragma once

#include "fuzz/run/jvm/runner.h"

#include <jansson.h>

typedef struct {
    runner *runner;
    runner *baseline;  // or NULL
    plan plan;         // it expects one signature, and has shown it
    const char *stack; // of that crash or hang, or NULL
    bool shows_late;   // after the controllers were done, so that the whole trial must be recorded
    int64_t until;
    void (*progress)(const char *phase);
    record cause; // of the violation, as it first came back
} diagnosis_request;

// Whether this violation of the runner's last trial does so.
bool violation_shows_late(const runner *in, const violation *found);

// An `explanation`, as docs/output.md describes it; or NULL.
json_t *diagnose(const diagnosis_request *request, GError **error);
