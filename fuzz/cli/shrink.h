// The minimizing that `explain` and `export` do first.
#pragma once

#include "fuzz/run/jvm/runner.h"

// Whether it has more steps, workers or behaviours than a person would write.
bool plan_is_large(const plan *subject);

// Shrinks a plan that expects a signature, for at most this long. `command` is for the status line.
bool shrink_plan(const char *command, runner *in, plan *subject, int64_t duration, GError **error);
