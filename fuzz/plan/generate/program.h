// Plans for the threads of the user's program.
#pragma once

#include "fuzz/plan/generate/targets.h"

// The target, less all that a program would notice.
fuzz_target program_target(const fuzz_target *target);

// What the JVMs of one run of the command get.
jvm_settings program_settings(const fuzz_target *target);

// Gives the plan the program's threads, and drops the steps that do not suit them.
void program_adapt(plan *subject, bool has_virtual_threads);

// Adds steps that give the checker what it otherwise has from the workers' laps.
void program_add_evidence(plan *subject, uint64_t *random);

// Whether any call is left.
bool program_has_work(const plan *subject);

// The essential invariants of the target that can be judged there.
wide_set program_essentials(const fuzz_target *target);
