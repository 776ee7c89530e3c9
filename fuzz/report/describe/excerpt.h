// The few steps of a trace that show a violation.
#pragma once

#include "fuzz/judge/check/verdict.h"

#include "fuzz/report/findings/interleaving.h"

// The lane of an actor, which is added if it is new.
size_t excerpt_lane(interleaving *steps, const plan *of, uint8_t actor);

interleaving *excerpt_interleaving(const trial_evidence *evidence, uint32_t record_count,
                                   const violation *found);
