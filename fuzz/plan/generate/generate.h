// New plans, and changes to old ones. Every result is valid.
#pragma once

#include "fuzz/plan/generate/compose.h"

jvm_settings generate_settings(const fuzz_target *target, uint64_t *random);

void generate_plan(plan *result, const fuzz_target *target, const jvm_settings *settings,
                   plan_size size, uint64_t *random);

// Makes the plan one that ends its JVM, with events on and steps in the VMDeath callback.
void generate_exit(plan *subject, const fuzz_target *target, uint64_t *random);

// Changes the plan a little, or splices a block of `other` into it. Its JVM's settings stay.
void mutate_plan(plan *subject, const plan *other, const fuzz_target *target, uint64_t *random);

// Changes the time or the conditions of a pause.
void mutate_pause(plan_pause *pause, uint64_t *random);
