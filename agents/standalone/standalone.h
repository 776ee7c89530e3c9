// What ties reproducer.c to the code that supports it.
#pragma once

#include "agents/controller/scripts.h"
#include "agents/controller/serve.h"
#include "agents/controller/steps.h"
#include "fuzz/check/verdict.h"

// Workers and carriers, as a plan names them.
#define W(number) (number)
#define C(number) (FIRST_CARRIER + (number))

#define AS_STEP_ENUM(ID, name, ...) ID_OF_op_##name = OP_##ID,
enum {
    OPERATIONS(AS_STEP_ENUM)
};

// An operation's function, then its thread, its event and its .value, where it takes them.
#define STEP_DATA(function, ...) {.operation = ID_OF_##function, __VA_ARGS__}

// One line of a script.
#define STEP(function, ...) script_step(self, function, (plan_step)STEP_DATA(function, __VA_ARGS__))

// Runs the step, unless it would be illegal or could not be judged.
void script_step(actor *self, operation_function *operation, plan_step step);

extern const plan the_plan;

// INVARIANT_COUNT where the plan expects nothing, so that any violation counts.
extern const invariant_id the_invariant;

void the_check(const trial_evidence *evidence, verdict *result);
