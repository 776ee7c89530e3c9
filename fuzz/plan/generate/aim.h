// Aims pauses at the VM functions that a plan has been seen to run.
#pragma once

#include "fuzz/run/symbols/symbols.h"

enum {
    MAX_AIMS = 512,
    AIM_WATCH = 6, // hits of each function to record: enough to tell a rare one from a hot one
};

typedef struct {
    const char *symbol;
    pause_role role;
    bool is_hot;
    uint16_t candidate; // PAUSE_MAX_CANDIDATES is the release of a mutex
} pause_aim;

typedef struct {
    unsigned count;
    uint32_t weights[MAX_AIMS];
    pause_aim aims[MAX_AIMS];
} aim_list;

// How often a pause at each candidate, in a controller or in another thread, has been run against
// each operation, in a brief plan or in another.
typedef struct {
    uint16_t counts[PAUSE_MAX_CANDIDATES + 1][2][2][OP_COUNT];
    double usual_merit; // a moving average of those that were chosen
} aim_tries;

// Lists where to aim, from a watched trial. A function weighs more if it is part of JVMTI, if a
// worker ran it, and if it ran under a mutex.
void aims_from_trial(aim_list *result, const vm_symbols *symbols, const pause_table *table);

// Takes the release of a mutex off the list.
void aims_drop_unlock(aim_list *self);

// Adds one to four pauses to the plan, and mostly a step that waits for one of them.
void aims_add_pauses(const aim_list *self, plan *subject, uint64_t *random);

// The same, with the first pause at the aim that has been tried least against the plan's
// operations, for its weight. False if even that one is stale beside those of other plans.
bool aims_add_untried_pauses(const aim_list *self, aim_tries *tries, plan *subject,
                             uint64_t *random);

// Points a pause at another function that its role runs, and most likely at one with a similar
// name.
void aims_replace_pause(const aim_list *self, plan_pause *pause, uint64_t *random);

// Lists candidates by chance alone, for a search that has no feedback.
void aims_at_random(aim_list *result, const vm_symbols *symbols, uint64_t *random);
