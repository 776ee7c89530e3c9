// The parts of the search that are there only to find bugs sooner. The benchmark switches each off.
#pragma once

#include "fuzz/base/error.h"

#include <stdint.h>

// X(ID, name)
#define HEURISTICS(X)                                                                              \
    X(SMALL_PLANS, "small-plans")                                                                  \
    X(LARGE_PLANS, "large-plans")                                                                  \
    X(SHORT_TRIALS, "short-trials")                                                                \
    X(SHORT_LIVES, "short-lives")                                                                  \
    X(ONE_CORE, "one-core")                                                                        \
    X(UNTRIED_PAUSES, "untried-pauses")                                                            \
    X(MUTEX_PAUSES, "mutex-pauses")                                                                \
    X(LIBRARY_PLANS, "library-plans")

#define AS_ENUM(ID, name) HEURISTIC_##ID,
typedef enum {
    HEURISTICS(AS_ENUM) HEURISTIC_COUNT
} heuristic;
#undef AS_ENUM

// Gives a bit for each of these names, which may be NULL.
bool heuristics_parse(char **names, uint32_t *set, GError **error);
