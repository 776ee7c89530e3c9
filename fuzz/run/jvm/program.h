// Trials in the user's program: which of its command's JVMs gets the next, and when.
#pragma once

#include "fuzz/run/jvm/runner.h"

// Starts the command if need be, and gives the runner a JVM that is ready for a trial. Where there
// is something to judge instead, such as the command's end, it makes that verdict and sets
// `is_judged`.
bool program_choose_jvm(runner *self, bool *is_judged, GError **error);

// Lets the program run undisturbed, after a trial that has taken this long.
void program_rest(runner *self, int64_t trial_time);
