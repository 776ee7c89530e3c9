// Groups of places to pause at together. A group shares a budget of time, so each half of it is
// paused twice as hard.
#pragma once

#include "fuzz/diagnose/amplify/run_log.h"

typedef struct {
    reached_place *place;
    uint32_t time;
    int64_t share; // of time, if it is a lead's and keeps that; or 0
    uint32_t nth;  // the only hit that is held, or 0
} member;

typedef struct {
    unsigned count;
    member members[PAUSE_MAX_RULES];
    unsigned kept;    // the first so many members are those of a lead, which the rest are to help
    int64_t budget;   // for all pauses of a run together
    pause_set pauses; // what the rest came to, given the hits that were known at the time
} group;

// Derives `pauses` from the rest.
void group_settle(group *self);

// Puts the members of a group that works at times in front of these, if they are of one JVM.
void group_add_lead(group *self, const group *lead);

// Whether the test, its agent or its debugger calls JVM TI in a JVM of this name, or in any for
// NULL.
bool places_use_jvmti(const GArray *places, const char *jvm);

// The search's next group: first the proven places, a few at a time, and then others at random.
group group_draw(run_log *log, GArray *places, uint64_t *random);
