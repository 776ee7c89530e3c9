// A failing trial's interleaving, with the suspects in it.
#pragma once

#include "fuzz/diagnose/explain/recording.h"

// Adds a step for the entries of the first suspects that are nearest to the cause and the symptom,
// and returns the whole as an explanation holds it.
json_t *annotate_interleaving(const plan *of, const recording *example, const json_t *ranked);
