// Edits that keep a plan's references in step.
#pragma once

#include "fuzz/plan/format/plan.h"

// Does nothing to a script that is full.
void script_insert_step(plan_script *script, uint32_t index, plan_step step);

void script_remove_steps(plan_script *script, uint32_t index, uint32_t count);

void plan_remove_script(plan *self, uint32_t index);

void plan_remove_pause(plan *self, uint32_t index);

// Removes the steps that act on the worker too, and renumbers the others.
void plan_remove_worker(plan *self, uint32_t index);

void plan_remove_empty_scripts(plan *self);

uint32_t plan_step_count(const plan *self);
