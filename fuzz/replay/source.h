// What the command line calls FINDING: a seed, a plan file, or a finding's folder.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/plan/plan.h"

#include <jansson.h>

bool finding_load(const char *argument, plan *result, GError **error);

// The options with which a finding's folder, or the plan.txt in it, was found. NULL for anything
// else.
json_t *finding_arguments(const char *argument);
