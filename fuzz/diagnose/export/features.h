// What a plan does, in the words that the checks of parts/checks.txt state their assumptions in.
#pragma once

#include "fuzz/plan/format/tables.h"

#include <glib.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared here
#define FOR_SCRIPTS(script, of)                                                                    \
    for (const plan_script *script = (of)->scripts; script < (of)->scripts + (of)->script_count;   \
         script++)
#define FOR_STEPS(script, step, of)                                                                \
    FOR_SCRIPTS(script, of)                                                                        \
    for (const plan_step *step = script->steps; step < script->steps + script->step_count; step++)

// NOLINTEND(bugprone-macro-parentheses)

// The plan without the steps that the harness would always skip.
plan plan_without_idle_steps(const plan *whole);

// Whether a callback may have this worker suspend itself.
bool may_suspend_itself(const plan *of, unsigned worker);

// The array frees them.
//   OP, OP@controller, OP@setup, OP@EVENT   a step has this operation, and in this place
//   does:BEHAVIOUR, virtual, library, laps, late-start, carriers, one-worker, exits
//   enables:EVENT    some step enables it
//   steady:EVENT     only the set-up does, for workers, and nothing disables it for them
//   kept:EVENT       it stays enabled for every worker, from the set-up on
//   paired:EVENT     the set-up enables its partner for the same threads
//   rivals:OP, rivals:EVENT   two threads may use it, or switch it, at once
//   rival-controllers, rival-suspenders   there are two; two that act on threads' states or frames
GPtrArray *plan_features(const plan *of);

// Whether one of them matches this pattern of the shell.
bool features_have(const GPtrArray *features, const char *pattern);
