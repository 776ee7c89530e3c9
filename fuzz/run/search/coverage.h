// What trials have reached on one JDK: VM functions, and situations, which pair an operation or an
// event with its thread's kind, state and position.
#pragma once

#include "fuzz/run/jvm/runner.h"

enum {
    SITUATION_SLOTS = 1 << 15,
    COVERAGE_SLOTS = SITUATION_SLOTS + 2 * PAUSE_MAX_CANDIDATES,
};

// Marks the slots that the runner's last trial reached, and returns how many were new. Timing shows
// in them as little as can be.
unsigned coverage_mark(uint8_t map[COVERAGE_SLOTS], const runner *source);

bool coverage_has_function(const uint8_t map[COVERAGE_SLOTS], unsigned candidate);
