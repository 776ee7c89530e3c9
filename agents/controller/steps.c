#include "agents/controller/steps.h"

#include "agents/controller/capabilities.h"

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
