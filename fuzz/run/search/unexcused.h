// What has been judged on one JDK where no known bug could have excused a violation, and the plans
// that get there.
#pragma once

#include "fuzz/judge/known/known.h"

typedef struct unexcused unexcused;

// `known` is NULL where no list excuses anything, as with a baseline.
unexcused *unexcused_new(const known_list *known, jdk_version version);
void unexcused_free(unexcused *self);

// Counts a trial's judgements.
void unexcused_add(unexcused *self, const plan *ran, const verdict *result);

uint64_t unexcused_count(const unexcused *self, invariant_id invariant);

// A plan that judges one of these invariants beyond the known bugs that bear on it. False if none
// has been met.
bool unexcused_draw(unexcused *self, wide_set invariants, plan *drawn, uint64_t *random);
