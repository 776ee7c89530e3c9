// Finds the window of a race, by moving a pause along a thread's path through the VM.
#pragma once

#include "fuzz/diagnose/explain/suspects.h"
#include "fuzz/diagnose/explain/turns.h"

// The functions at which the plan itself pauses, and their callers in these trials.
void pauses_accuse(suspects *out, const plan *wanted, const turn_tally *trials);

// Sets `sentence` where a pause at some functions, and not at others, makes the finding clearly
// more frequent; free it. `example` is a failing trial of the plan.
bool window_find(runner *in, const plan *wanted, const recording *example, int64_t until,
                 suspects *out, char **sentence, GError **error);
