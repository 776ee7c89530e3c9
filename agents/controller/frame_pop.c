// Frame-pop requests. The frame is read first, so that the checker knows which one was meant.
#include "agents/controller/methods.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"
#include "agents/controller/stack.h"

// A request keeps its thread interpreted until the frame ends. Where it cannot be taken back, the
// user's program gets one only for a frame that is about to end.
static bool is_affordable(const stack *frames, jint depth) {
    bool ends_soon = depth + frames->base < frames->count;
    for (jint i = 0;
         ends_soon && i <= depth && !release_has(agent.release, RELEASE_CLEAR_FRAME_POPS); i++) {
        ends_soon = method_ends_soon(method_find(frames->frames[i].method),
                                     frames->frames[i].location, i > 0);
    }
    return ends_soon || !agent.in_program;
}

// The user's program may have redefined a method since it was described.
static bool has_new_code(const actor *self, const stack *frames, jint depth) {
    bool is_new = false;
    for (jint i = 0; agent.in_program && i <= depth && i < frames->count; i++) {
        is_new |= method_renew(self->jni, frames->frames[i].method);
    }
    return is_new;
}

// Begins the step's call. False if the thread is still but its frames cannot be told.
static bool begin_on_frame(actor *self, plan_step step, record *call) {
    *call = (record){.code = step.operation, .subject = step.thread, .value = step.value};
    if (is_still(self, step.thread)) {
        stack frames;
        bool is_defined = stack_read_defined(self, step.thread, &frames) &&
                          !has_new_code(self, &frames, (jint)step.value);
        bool is_last_resort = agent.in_program && step.operation == OP_CLEAR_FRAME_POPS;
        if (!is_last_resort && !(is_defined && is_affordable(&frames, (jint)step.value))) {
            return false;
        }
        stack_describe(&frames, (jint)step.value, call);
        call->marks |= event_marks_of(self, step.thread);
    }
    call_begin(self, call);
    return true;
}

void op_notify_frame_pop(actor *self, plan_step step) {
    record call;
    // A redefinition gives a frame's method another id, so that its event would look like
    // another's.
    bool may_be_redefined = (agent.plan->workers[step.thread].behaviours & DOES(VERSIONED)) &&
                            plan_uses(agent.plan, OP_REDEFINE);
    if (!may_be_redefined && begin_on_frame(self, step, &call)) {
        agent.threads[step.thread].has_requests = true;
        call_end(self, &call, JVMTI(NotifyFramePop, thread_of(step), (jint)step.value));
    }
}

void op_clear_frame_pops(actor *self, plan_step step) {
    record call;
    // In older releases, the function's slot in the table is empty.
    if (release_has(agent.release, RELEASE_CLEAR_FRAME_POPS) && begin_on_frame(self, step, &call)) {
        call_end(self, &call, JVMTI(ClearAllFramePops, thread_of(step)));
    }
}
