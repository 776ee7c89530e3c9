// What makes a plan fit to run.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/plan/format/plan.h"

// Whether the step may stand in a script of this kind, in a plan of `worker_count` workers.
bool step_validate(const plan_step *step, script_kind kind, uint32_t worker_count, GError **error);

bool plan_validate(const plan *self, GError **error);
