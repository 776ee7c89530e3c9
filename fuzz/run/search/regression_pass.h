// The start of a soak: the shipped plan of each known bug that fits the target, on each JDK.
#pragma once

#include "fuzz/run/search/life.h"

// Lists the bugs, in random order so that short soaks cover them all between them. Without
// `tries_plans`, only the search says anything of them.
GArray *regression_pass_list(const campaign_options *options, bool tries_plans, GError **error);

// Tries the next bug on the life's JDK. False if none is left, or the pass has had its time.
bool regression_pass_try_next(jvm_life *life);
