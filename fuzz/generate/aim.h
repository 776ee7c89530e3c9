// Aims pauses at the VM functions that a plan has been seen to run.
#pragma once

#include "fuzz/symbols/symbols.h"

enum {
    MAX_AIMS = 512,
    AIM_WATCH = 10, // hits of each function to record: enough to tell a rare one from a hot one
};

typedef struct {
    const char *symbol;
    pause_role role;
    bool is_hot;
} pause_aim;

typedef struct {
    unsigned count;
    uint32_t weights[MAX_AIMS];
    pause_aim aims[MAX_AIMS];
} aim_list;

// How many watched trials have reached each candidate, in each role.
typedef struct {
    uint32_t trials;
    uint32_t reached[PAUSE_MAX_CANDIDATES][2];
} reach_counts;

// Adds a watched trial to `counts`, and lists where to aim. A function weighs more if it is part of
// JVMTI, if a worker ran it, if it ran under a mutex, and if few other plans reach it: that is what
// this plan has of its own.
void aims_from_trial(aim_list *result, const vm_symbols *symbols, const pause_table *table,
                     reach_counts *counts);

// Adds one to four pauses to the plan, and mostly a step that waits for one of them.
void aims_add_pauses(const aim_list *self, plan *subject, uint64_t *random);

// Points a pause at another function that its role runs, and most likely at one with a similar
// name.
void aims_replace_pause(const aim_list *self, plan_pause *pause, uint64_t *random);

// Lists candidates by chance alone, for a search that has no feedback.
void aims_at_random(aim_list *result, const vm_symbols *symbols, uint64_t *random);
