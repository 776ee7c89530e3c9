// The ways that threads take through the VM's functions.
#pragma once

#include "fuzz/diagnose/explain/recording.h"

// "In this function, after that call comes the next." A call of 0 is the beginning, or the return.
// What Java code or an agent calls meanwhile is no call of the function's.
typedef struct {
    GQuark inside;
    GQuark after;
    GQuark next;
} turn;

typedef struct {
    turn key;
    unsigned trials;
    unsigned young_trials;
    unsigned before_symptom; // trials in which it came before the symptom
    unsigned near_symptom;   // and after the cause
    uint64_t first;          // in one trial: its time
    double earliness;        // for whoever compares them
} turn_count;

// In how many of some trials each turn was taken.
typedef struct {
    unsigned trials;
    unsigned young_trials;
    GHashTable *table;
    GPtrArray *counts; // of turn_count
} turn_tally;

turn_tally *turn_tally_new(void);
void turn_tally_free(turn_tally *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(turn_tally, turn_tally_free)

void turn_tally_reset(turn_tally *self);

turn_tally *turn_tally_of(const recording *trial);

void turn_tally_add(turn_tally *self, const turn_tally *more);

// The turn's count, which is added at zero if there is none.
turn_count *turn_tally_count(turn_tally *self, turn key);

// A copy of it, or zeros.
turn_count turn_tally_get(const turn_tally *self, turn key);
