// Starts a JVM for a runner, and finds out what is to blame when one does not start.
#pragma once

#include "fuzz/run/jvm/runner.h"

// Leaves the runner with a JVM that is ready for its plan, or that has ended as the plan wanted or
// by a crash. It may adapt the plan further.
bool startup_launch(runner *self, GError **error);

// The error that the controller left as it ended the JVM, if it did.
bool startup_check_controller(const jvm_process *jvm, GError **error);
