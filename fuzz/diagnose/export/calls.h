// A plan's steps as statements of C.
#pragma once

#include "fuzz/diagnose/export/recipe.h"

// Appends one step, as its operation's row and the check have it.
void calls_append_step(GString *out, unsigned levels, recipe *from, plan_step step);

// Appends the script's steps. A controller's may use the variable `round`.
void calls_append_script(GString *out, unsigned levels, recipe *from, const plan_script *script);

// Appends the steps that let go of the threads and the monitor that the script leaves held.
void calls_append_release(GString *out, unsigned levels, recipe *from, const plan_script *script);

// Appends those that undo what would outlast a trial.
void calls_append_reset(GString *out, unsigned levels, recipe *from);

// "JVMTI_EVENT_FRAME_POP". Free it.
char *calls_event_constant(event_id event);
