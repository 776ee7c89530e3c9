// A plan as C: the part of a reproducer that is generated.
#pragma once

#include "fuzz/plan/plan.h"

#include <glib.h>

// reproducer.c. Free it.
char *program_text(const plan *wanted);

// The macros STEPS_0, STEPS_1 and so on, with which that text gives its scripts as data too.
void program_append_steps(GString *text, const plan *wanted);

// The controller's definition of event_bindings, less the rows that the plan does not need. Free
// it.
char *program_bindings(const plan *wanted, const char *all);
