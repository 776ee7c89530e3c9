// Whether a plan that did not show its finding has shown that the finding is absent.
#pragma once

#include "fuzz/diagnose/replay/reproduce.h"

#include <jansson.h>

// The reasons for which it has not, as a list of clauses; none if the plan ran as written, reached
// its check, and nothing else went wrong.
json_t *absence_doubts(const runner *in, const plan *wanted, const plan_course *course);
