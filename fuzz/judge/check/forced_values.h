// What the caller of an action's method gets after ForceEarlyReturn, for which the agent gives 0.
#pragma once

#include "fuzz/judge/check/model.h"

void judge_forced_values(const checked_trial *trial);
