// Adds steps to a plan, with what they need.
#pragma once

#include "fuzz/plan/generate/composer.h"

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
