// The ways in which a plan can be made simpler, and what is left when none works.
#pragma once

#include "fuzz/plan/format/plan.h"

#include <glib.h>

// Every valid plan that is one simplification away, the boldest first.
GArray *simplifications_of(const plan *original);

// In words, the ingredients that the plan has and the simplest plan lacks. The array frees them.
GPtrArray *plan_ingredients(const plan *minimal);
