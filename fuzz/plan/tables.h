// The vocabulary as tables, and what can be read off a plan. Needs only libc.
#pragma once

#include "fuzz/plan/plan.h"

typedef struct {
    const char *name;
    operation_family family;
    uint32_t weight;
    uint32_t capabilities;
    uint32_t traits;
    const char *help;
} operation_row;

typedef struct {
    const char *name;
    uint32_t capabilities;
    uint32_t traits;
} event_row;

typedef struct {
    const char *name;
    const char *class_name;
    uint32_t traits;
    const char *help;
} behaviour_row;

extern const operation_row operation_rows[OP_COUNT];
extern const event_row event_rows[EVENT_COUNT];
extern const behaviour_row behaviour_rows[BEHAVIOUR_COUNT];

static inline uint32_t bit(unsigned position) {
    return 1U << position;
}

// The traits of all of the worker's behaviours.
uint32_t worker_traits(const plan_worker *worker);

// The capabilities without which the step is skipped.
uint32_t step_capabilities(const plan_step *step);

bool plan_uses(const plan *self, operation_id operation);

bool plan_uses_in_callback(const plan *self, operation_id operation);

// Such a worker runs library code inside InterruptThread, whatever its behaviours are.
bool plan_interrupts_from(const plan *self, uint8_t worker);

// From JDK 22, HotSpot defers a suspension on purpose inside the critical sections of
// VirtualThread, which a thread enters to ask about, wake or interrupt a virtual thread.
bool plan_may_defer_suspension(const plan *self, uint8_t worker);

static inline bool is_carrier(unsigned thread) {
    return thread >= FIRST_CARRIER && thread < THREAD_COUNT;
}

static inline bool stops_the_world(const plan *self) {
    return self->jvm.collector != COLLECTOR_Z && self->jvm.collector != COLLECTOR_SHENANDOAH;
}

bool plan_names_carrier(const plan *self);
