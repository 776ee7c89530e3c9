// The shipped plans that show known bugs.
#pragma once

#include "fuzz/known/known.h"

// An array of the plans in corpus/ that expect one of the bug's signatures in its context.
GArray *bug_plans(const known_list *known, const char *bug, GError **error);
