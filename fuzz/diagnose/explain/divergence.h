// Finds where failing trials take a way through a function that passing ones do not, or the
// reverse.
#pragma once

#include "fuzz/diagnose/explain/suspects.h"
#include "fuzz/diagnose/explain/turns.h"

typedef struct {
    turn_tally *turns;
    const char *name;    // follows "2 of 60 " in the evidence: "on the baseline"
    bool is_other_build; // so any difference is of note, and not mainly one near the symptom
} passing_trials;

// `failing` holds recordings.
void divergence_accuse(suspects *out, const GPtrArray *failing, passing_trials passing);
