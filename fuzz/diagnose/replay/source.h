// What the command line calls FINDING: a seed, a plan file, or a finding's folder.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/plan/format/plan.h"

#include "fuzz/report/findings/finding.h"

bool finding_load(const char *argument, plan *result, GError **error);

// What a finding's folder holds, given that folder or the plan.txt in it. NULL for anything else.
finding *finding_beside(const char *argument);
