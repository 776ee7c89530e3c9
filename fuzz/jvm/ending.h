// Has a trial judged, once it is known how it ended.
#pragma once

#include "fuzz/jvm/runner.h"

void ending_judge(runner *self, trial_ending ending);

// The trial is inconclusive, and the JVM is given up.
void ending_judge_nothing(runner *self);

// For a JVM that has ended or is crashing. Fails for the user's fault or the harness's.
bool ending_judge_exit(runner *self, GError **error);
