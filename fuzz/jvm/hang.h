// Examines a JVM whose trial has stopped making progress.
#pragma once

#include "fuzz/jvm/runner.h"

// Judges the trial as hung, and takes the native stacks. Returns the hang, or NULL if the trace
// proves none. `place` gets the stack of the thread that is stuck, as one line, and `stuck` its id.
violation *hang_judge(runner *self, GString *place, pid_t *stuck);

// It disturbs the JVM, so it comes last.
void hang_add_java_stacks(runner *self);
