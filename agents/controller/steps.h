// Runs a plan's step, or skips it where it would be illegal or could not be judged.
#pragma once

#include "agents/controller/operations.h"

void step_run(actor *self, operation_function *operation, plan_step step);
