// The vocabulary as tables, and what can be read off a plan. Needs only libc.
#pragma once

#include "fuzz/plan/format/plan.h"
#include "fuzz/plan/format/results.h"

// In these rows, an operation or an event of 0 is none.

typedef struct {
    const char *name;
    const char *help;
    operation_family family;
    uint32_t weight;
    capability_set capabilities;
    uint32_t traits;
    unsigned results[SITUATION_UNKNOWN]; // without them: success, or NOT_ALIVE for such a thread
    const char *class_name;              // in scenarios/, if the agent names one for it
    operation_id inverse;
    operation_id rivals[2]; // change or use what it changes, and are run against it
    wide_set needs;         // the behaviours that give it something to work on
    event_set shown_by;     // a plan enables one of these, to see its effect
    event_set causes;       // a plan switches one of these around it
    event_set works_in;     // the callbacks in which it is not skipped or refused; none is all
    // In an export: a JVMTI function, without its environment, or a part of
    // fuzz/diagnose/export/parts. $t is the thread, $w its number, $n and $us the step's number and
    // time, and $kind its event.
    const char *call;
    const char *guard; // the condition under which an export makes the call; NULL is always
} operation_row;

typedef struct {
    const char *name;
    capability_set capabilities;
    uint32_t traits;
    wide_set causes;   // the behaviours that cause it; none where all do
    operation_id site; // sets the breakpoint or watch without which it does not come
    event_id partner;  // is judged with it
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

static inline uint64_t bit(unsigned position) {
    return UINT64_C(1) << position;
}

// The worker's behaviours, without the scopes in which they could deadlock.
wide_set worker_program(const plan_worker *worker);

// The traits of all of those.
uint32_t worker_traits(const plan_worker *worker);

// The traits of all workers.
uint32_t plan_traits(const plan *self);

// The capabilities without which the step is skipped.
capability_set step_capabilities(const plan_step *step);

bool script_uses(const plan_script *script, operation_id operation);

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

// A thread that makes a method hot waits until it has been compiled.
static inline bool compiles_in_turn(const jvm_settings *jvm) {
    return jvm->mode != MODE_INTERPRETER && (jvm->flags & bit(FLAG_BATCH));
}

bool plan_names_carrier(const plan *self);

// Its workers are threads of the user's command, and not the harness's own.
static inline bool plan_runs_program(const plan *self) {
    return (self->workers[0].behaviours & DOES(PROGRAM)) != 0;
}

// Whether the step may be taken there in such a plan.
bool step_suits_program(const plan_step *step, script_kind kind);
