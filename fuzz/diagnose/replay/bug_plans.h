// The shipped plans that show known bugs.
#pragma once

#include "fuzz/judge/known/known.h"

// An array of the plans in corpus/.
GArray *bug_plans_read(GError **error);

// An array of those that expect one of the bug's signatures in its context.
GArray *bug_plans_of(const GArray *shipped, const known_list *known, const char *bug);
