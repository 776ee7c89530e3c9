// Which actor may suspend or resume a thread, or act on its frames.
#pragma once

#include "agents/controller/agent.h"

// Makes the actor the thread's owner, unless another is or there is no such thread. A wild plan has
// no owners.
bool thread_claim(const actor *self, uint8_t thread);

// Gives the thread up, unless the actor holds it suspended.
void thread_release(const actor *self, uint8_t thread);

static inline bool holds(const actor *self, uint8_t thread) {
    return (self->held & bit(thread)) != 0;
}

// Whether the thread's frames stay as they are while this actor works.
static inline bool is_still(const actor *self, uint8_t thread) {
    return holds(self, thread) || self->index == thread;
}

static inline bool holds_any(const actor *self) {
    return self->held != 0 || self->holds_virtual || self->monitor != NULL;
}

// Where a still thread is: MARK_AT_EVENT and MARK_AT_BREAKPOINT.
static inline uint16_t event_marks_of(const actor *self, uint8_t thread) {
    return self->index == thread ? self->event_marks : agent.threads[thread].event_marks;
}
