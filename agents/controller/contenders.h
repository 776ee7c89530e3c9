// What the kernel says of the workers that use the shared monitor.
#pragma once

#include "agents/controller/agent.h"

// The CPU time of all that the actor has not suspended, or 0 unless each is asleep. A virtual one
// is if the threads that could run it are.
uint64_t contenders_asleep(const actor *self);
