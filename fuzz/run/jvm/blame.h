// Whether a crash or a hang lies in an agent under test.
#pragma once

#include "fuzz/judge/crash/crash.h"
#include "fuzz/run/jvm/runner.h"
#include "fuzz/run/symbols/stacks.h"

// The part of a signature that follows "vm-crash/" or "vm-hang/" in that case.
#define IN_AGENT "agent/"

// Where the fault is the agent's, gives the report its signature and frames. Returns whether the
// agent is on the stack at all.
bool blame_crash(const runner *self, crash_report *crash);

// A thread that the VM has sent into an agent, and that waits there; or NULL. `file` gets that
// agent's.
const native_stack *blame_waiting_thread(const runner *self, const GPtrArray *stacks,
                                         const char **file);
