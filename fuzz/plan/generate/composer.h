// A plan as it is being made, and what it draws from.
#pragma once

#include "fuzz/plan/generate/targets.h"

enum {
    BRIEF_ROUNDS = 2, // the most of a plan around threads that start and end
};

typedef enum {
    PLAN_SMALL, // one thing, and perhaps a second, many times a millisecond
    PLAN_LARGE,
} plan_size;

// What one plan draws from. A large one switches operations, events and behaviours off at random,
// so that those that are left meet often.
typedef struct {
    plan *plan;
    uint64_t *random;
    plan_size size;
    uint32_t weights[OP_COUNT];
    event_set events;
    wide_set behaviours;
    wide_set scopes;
    wide_set library_behaviours; // all of the target's that run library code
    unsigned virtual_eighths;
    uint8_t newcomer; // the worker that a controller has just started, or THREAD_NONE
} composer;

composer composer_for(plan *subject, const fuzz_target *target, plan_size size, uint64_t *random);

bool composer_can(const composer *self, capability_set capabilities);

// Whether the plan's JVM has what the operation needs.
bool composer_allows(const composer *self, operation_id operation);

uint8_t composer_any_worker(const composer *self);

// NULL if the plan is full.
plan_worker *compose_worker(composer *self, wide_set behaviours);

// The plan's set-up, its block for this event, or a new controller. NULL if the plan is full.
plan_script *compose_script(composer *self, script_kind kind, event_id event);

void compose_append(plan_script *script, plan_step step);

// A duration or a number that suits the operation.
uint32_t compose_value(uint64_t *random, operation_id operation);
