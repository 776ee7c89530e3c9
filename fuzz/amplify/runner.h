// Runs the user's command, with our agent in each JVM that it starts.
#pragma once

#include "fuzz/amplify/experiment.h"
#include "fuzz/base/error.h"

typedef struct runner runner;

// With `checks_pauses`, a pause in a function that is missing or unsafe is an error. A run is
// abandoned at `deadline`, or once `interrupted` returns true.
runner *runner_open(char **command, bool checks_pauses, int64_t deadline, bool (*interrupted)(void),
                    GError **error);
void runner_close(runner *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(runner, runner_close)

experiment runner_experiment(runner *self);

// False, and sets `error`, if it was an error that stopped the experiment.
bool runner_check(runner *self, GError **error);

// The file with the output of the latest run that failed in this way, or NULL.
const char *runner_log_of(const runner *self, const char *signature);
