#include "agents/controller/steps.h"

#include "agents/controller/capabilities.h"

#include <unistd.h>

bool thread_claim(const actor *self, uint8_t thread) {
    int owner = NOBODY;
    return agent.plan->wild || holds(self, thread) ||
           atomic_compare_exchange_strong(&agent.threads[thread].owner, &owner, self->index);
}

void thread_release(const actor *self, uint8_t thread) {
    if (!holds(self, thread)) {
        agent.threads[thread].owner = NOBODY;
    }
}

void step_run(actor *self, operation_function *operation, plan_step step) {
    uint32_t traits = operation_rows[step.operation].traits;
    if (step.thread == THREAD_SELF) {
        if (self->index >= MAX_WORKERS) {
            return;
        }
        step.thread = self->index;
    }
    bool on_thread = step.thread < THREAD_COUNT;
    bool needs_owner = on_thread && (traits & LIKES_SUSPENDED);
    // A callback must not go on making JNI calls once a stop has become a pending exception.
    if ((on_thread && thread_of(step) == NULL) || ((traits & MAY_BLOCK) && holds_any(self)) ||
        self->interrupted_by_exception || !capabilities_ready(step_capabilities(&step)) ||
        (needs_owner && !thread_claim(self, step.thread))) {
        return;
    }
    if (on_thread && self->index == FIRST_CONTROLLER) {
        atomic_store_explicit(&agent.spotlight, step.thread, memory_order_relaxed);
    }
    uint16_t marks = self->marks;
    self->marks |= traits & MAY_BLOCK ? MARK_MAY_BLOCK : 0;
    operation(self, step);
    self->marks = marks;
    if (needs_owner) {
        thread_release(self, step.thread);
    }
}

void steps_in_callback(actor *self, event_id event, uint16_t marks) {
    enum {
        CALLS_PER_WORKER = 1024
    };
    if (self->event != NO_EVENT || self->calls >= CALLS_PER_WORKER ||
        (agent.closing && event != EVENT_VM_DEATH)) {
        return;
    }
    for (uint32_t i = 0; i < agent.plan->script_count; i++) {
        const plan_script *script = &agent.plan->scripts[i];
        if (script->kind == SCRIPT_CALLBACK && script->event == event &&
            self->event_counts[event]++ % script->every == 0) {
            // A virtual thread keeps its carrier until the callback returns.
            agent.shared->actors[self->index].tid = gettid();
            self->event = (uint8_t)event;
            self->event_marks = marks;
            script_run(self, i);
            self->event = NO_EVENT;
            self->interrupted_by_exception = false;
        }
    }
}
