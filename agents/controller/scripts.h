// Interprets the plan's scripts.
#pragma once

#include "agents/controller/agent.h"

// Runs the steps of the plan's script of this index, once.
void script_run(actor *self, uint32_t index);
