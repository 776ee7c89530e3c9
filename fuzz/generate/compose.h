// Adds workers, blocks and steps to a plan.
#pragma once

#include "fuzz/generate/targets.h"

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

uint8_t composer_any_worker(const composer *self);

// NULL if the plan is full.
plan_worker *compose_worker(composer *self, wide_set behaviours);

// The plan's set-up, its block for this event, or a new controller. NULL if the plan is full.
plan_script *compose_script(composer *self, script_kind kind, event_id event);

// Appends a step, or a suspension with steps inside it.
void compose_phrase(composer *self, plan_script *script);

// Appends a suspension of the worker, with or without steps inside it.
void compose_suspension(composer *self, plan_script *controller, uint8_t worker);

// Appends a step that acts on the whole VM, and so on all that other threads do meanwhile.
void compose_upheaval(composer *self, plan_script *script);

// Appends a suspension of a worker that runs nothing but library code, which takes locks.
void compose_library_window(composer *self, plan_script *controller);

// A step that is valid there. `focus` is the thread that is suspended or current, if any is.
plan_step compose_choose_step(const composer *self, script_kind kind, uint8_t focus);

// With a value that suits the operation.
plan_step compose_step_of(const composer *self, operation_id operation, uint8_t thread);

// Appends the step, and adds what it needs. `self_worker` is the worker that `self` stands for.
void compose_step(composer *self, plan_script *script, plan_step step, uint8_t self_worker);

// Adds a step that enables some event during the set-up.
void compose_initial_event(composer *self);

void compose_append(plan_script *script, plan_step step);

// A duration or a number that suits the operation.
uint32_t compose_value(uint64_t *random, operation_id operation);
