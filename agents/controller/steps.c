#include "agents/controller/steps.h"

#include "agents/controller/capabilities.h"
#include "agents/controller/timing.h"

static bool is_heavy(const operation_row *row) {
    return agent.in_program && ((row->traits & STIRS_VM) || row->family == FAMILY_HEAP);
}

// The user's heap may be large. A thread that is suspended may be in a critical region of JNI, for
// whose end a collection waits.
static bool may_be_heavy(const actor *self) {
    enum {
        ONE_PART_IN = 20
    };
    return !holds_any(self) && ONE_PART_IN * agent.heavy_time < clock_now() - agent.joined_at;
}

void step_run(actor *self, operation_function *operation, plan_step step) {
    const operation_row *row = &operation_rows[step.operation];
    uint32_t traits = row->traits;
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
        self->interrupted_by_exception || (is_heavy(row) && !may_be_heavy(self)) ||
        !capabilities_ready(step_capabilities(&step)) ||
        (needs_owner && !thread_claim(self, step.thread))) {
        return;
    }
    if (on_thread && self->index == FIRST_CONTROLLER) {
        atomic_store_explicit(&agent.last_subject, step.thread, memory_order_relaxed);
    }
    uint16_t marks = self->marks;
    self->marks |= traits & MAY_BLOCK ? MARK_MAY_BLOCK : 0;
    uint64_t start = is_heavy(row) ? clock_now() : 0;
    operation(self, step);
    if (start != 0) {
        agent.heavy_time += clock_now() - start;
    }
    self->marks = marks;
    if (needs_owner) {
        thread_release(self, step.thread);
    }
}
