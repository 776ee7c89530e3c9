// The random choices that generating and mutating share.
#pragma once

#include "fuzz/plan/format/random.h"
#include "fuzz/plan/format/sets.h"

#include <stddef.h>

// An index, in proportion to its weight; `count` if every weight is 0.
unsigned random_weighted(uint64_t *random, const uint32_t *weights, unsigned count);

// The position of one of the set's bits. The set is not empty.
unsigned random_member(uint64_t *random, wide_set set);

// Each member with a chance of `eighths` in eight.
wide_set random_subset(uint64_t *random, wide_set set, unsigned eighths);

// Even on a log scale, and rounded to 1, 2 or 5 times a power of ten so that it reads well.
uint32_t random_scale(uint64_t *random, uint32_t least, uint32_t most);

// random_one_in, for which odds of 0 are never.
bool random_odds(uint64_t *random, uint32_t odds);

// The shortest time, doubled up to so many times. Each length gets the same share of all time,
// which wastes little whichever of them a bug needs.
int64_t random_fair_time(uint64_t *random, int64_t shortest, unsigned doublings);
