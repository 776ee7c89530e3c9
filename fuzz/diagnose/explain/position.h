// Evidence from where threads are at the cause and at the symptom.
#pragma once

#include "fuzz/diagnose/explain/recording.h"
#include "fuzz/diagnose/explain/suspects.h"

// The functions that the finding's thread is inside at the cause, more often than at the records
// like it. `failing_share` of those fail too. `failing` holds recordings.
void position_accuse(suspects *out, const plan *of, const GPtrArray *failing,
                     const GPtrArray *stand_ins, double failing_share);

// The functions that the cause's call runs, and those that post the symptom's event. This is weak:
// they run in passing trials too.
void path_accuse(suspects *out, const plan *of, const GPtrArray *failing);

// The VM's frames of a crash or a hang. The stack has one function a line.
void stack_accuse(suspects *out, vm_symbols *symbols, const char *stack, bool is_crash);
