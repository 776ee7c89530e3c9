// What the command line calls FINDING: a seed, a plan file, or a finding's folder.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/plan/plan.h"

bool finding_load(const char *argument, plan *result, GError **error);
