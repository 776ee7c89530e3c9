// Appends to the trace. Nothing here locks, allocates or enters the VM.
#pragma once

#include "agents/controller/agent.h"

// The subject of a record that an actor makes about its own thread.
static inline uint8_t subject_of(const actor *self) {
    return self->index < THREAD_COUNT ? self->index : THREAD_NONE;
}

// `call` needs its `code` and `subject`. Fields may be added before it goes to call_end.
void call_begin(actor *self, record *call);

// Returns whether the result is NONE.
bool call_end(actor *self, record *call, int result);

// The call of a step, begun.
record call_step(actor *self, plan_step step);

void record_note(actor *self, record note);

void record_event(actor *self, record event);

// The call may have damaged the JVM. From it on only survival is judged, and no trial follows.
void record_taint(actor *self, const record *call);

// Whether a worker may make one more record of a kind that comes in floods. At the first refusal it
// notes that it is muted, and the checker then draws nothing from their absence.
bool may_flood(actor *self);
