// Records failing trials of a plan, and the nearest passing ones.
#pragma once

#include "fuzz/diagnose/explain/divergence.h"

typedef struct {
    GPtrArray *failing; // of recording
    passing_trials passing;
    GPtrArray *stand_ins; // passing ones with a record like the cause, for when traps hide the race
    bool baseline_fails;  // too, so that it gave no contrast
    double failing_share; // of the checks in failing trials
} recorded_trials;

void recorded_trials_clear(recorded_trials *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(recorded_trials, recorded_trials_clear)

// The passing trials are those of `baseline`, which may be NULL; or else the plan's own, with those
// of the plans that lack one of its ingredients.
bool trials_record(runner *in, runner *baseline, const plan *wanted, const record *cause,
                   uint32_t watch, int64_t until, recorded_trials *result, GError **error);
