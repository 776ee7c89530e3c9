// The VM functions that each thread entered in one trial.
#pragma once

#include "fuzz/report/findings/interleaving.h"
#include "fuzz/run/jvm/runner.h"

#include <jansson.h>

typedef struct {
    uint64_t time;
    int32_t tid;
    GQuark function; // its name, which is the same in two builds
    uint8_t depth;
    uint8_t role;
    bool is_from_vm;
} entered;

typedef struct {
    GArray *calls; // of entered, each thread's in order
    bool is_young; // it was the first of its JVM, which runs much that later ones do not

    // Only of a failing trial. Times are those of the calls.
    uint64_t origin; // of the interleaving
    uint64_t cause;
    uint64_t cause_end; // where the cause is a call; else as `cause`
    uint64_t symptom;   // UINT64_MAX where the trial just ends
    uint8_t cause_actor;
    uint8_t symptom_actor; // ACTOR_COUNT unless an event is the symptom
    uint8_t subject;       // the thread that the finding is about, or THREAD_NONE
    GArray *like_causes;   // the times of the other records that are like the cause, in order
    int32_t tids[ACTOR_COUNT];
    interleaving *interleaving;
} recording;

// Of the runner's last trial, which has logged its calls. `found` is NULL if it passed.
// NULL if the log is not whole.
recording *recording_take(const runner *in, const violation *found);
// The same of a trial that passed, as if its last record like this one were a cause; or NULL.
recording *recording_take_as_if(const runner *in, const record *like);

void recording_free(recording *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(recording, recording_free)

static inline const entered *recording_call(const recording *self, guint index) {
    return &g_array_index(self->calls, entered, index);
}

// Whether this actor may have made the call. A virtual thread may be on any carrier.
bool recording_is_by(const recording *self, const plan *of, const entered *call, unsigned actor);

// The functions that a thread is inside, as of its last call.
typedef struct {
    unsigned depth;
    const entered *open[MAX_CALL_DEPTH];
    GQuark last_callees[MAX_CALL_DEPTH]; // of each, the last function that it called itself; or 0
} call_chain;

// The chains of all threads, by tid.
GHashTable *chains_new(void);

// The chain of the call's thread, as it was before that call.
call_chain *chains_of(GHashTable *chains, const entered *call);

void chain_enter(call_chain *self, const entered *call);
