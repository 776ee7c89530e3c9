#include "agents/controller/delivery.h"

#include "agents/controller/breakpoint.h"
#include "agents/controller/methods.h"
#include "agents/controller/record.h"
#include "agents/controller/scripts.h"
#include "agents/controller/timing.h"
#include "agents/controller/visits.h"

#include <unistd.h>

uint16_t verify_position(const actor *self, jthread thread, jmethodID method) {
    jthread current = NULL;
    jmethodID top = NULL;
    jlocation location = 0;
    if (JVMTI(GetCurrentThread, &current) != JVMTI_ERROR_NONE ||
        JVMTI(GetFrameLocation, thread, 0, &top, &location) != JVMTI_ERROR_NONE) {
        return 0;
    }
    bool own = JNI(self->jni, IsSameObject, current, thread);
    JNI(self->jni, DeleteLocalRef, current);
    return MARK_VERIFIED | (own ? 0 : MARK_FOREIGN) | (top == method ? 0 : MARK_NOT_ON_TOP);
}

// Slow steps in callbacks, or pauses, could hold a short trial's last round up for long.
static bool is_overtime(void) {
    uint64_t deadline = agent.shared->pauses.deadline;
    return deadline != 0 && clock_now() > deadline;
}

void steps_in_callback(actor *self, event_id event, uint16_t marks) {
    enum {
        CALLS_PER_WORKER = 1024
    };
    if (self->event != NO_EVENT || self->calls >= CALLS_PER_WORKER ||
        ((agent.closing || is_overtime()) && event != EVENT_VM_DEATH)) {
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

void run_steps_at(actor *self, record event) {
    uint16_t traits = method_traits(event.method);
    bool at_breakpoint = (traits & METHOD_SUBJECT) &&
                         event.location == breakpoint_position.location &&
                         (event.code == EVENT_BREAKPOINT || event.code == EVENT_SINGLE_STEP);
    if (agent.in_program || (traits & METHOD_SCENARIO) ||
        !(event_rows[event.code].traits & EVENT_IN_METHOD)) {
        steps_in_callback(self, event.code,
                          MARK_AT_EVENT | (at_breakpoint ? MARK_AT_BREAKPOINT : 0));
    }
}

void handle_event(JNIEnv *jni, jthread thread, jmethodID method, record event) {
    enum {
        VERIFIED_ONE_IN = 16
    };
    event.method = method_find(method);
    // A native method touches fields through JNI. No step may come in one, so one that does counts.
    event_set in_native = SENDS(FIELD_ACCESS) | SENDS(FIELD_MODIFICATION) | SENDS(SINGLE_STEP);
    uint16_t recorded = METHOD_SCENARIO | (in_native & bit(event.code) ? METHOD_NATIVE : 0);
    if (method != NULL && !agent.in_program && !(method_traits(event.method) & recorded)) {
        return;
    }
    actor *self = visit_begin(jni, thread);
    if (self == NULL) {
        return;
    }
    if (may_flood(self)) {
        event.subject = subject_of(self);
        event.method = agent.in_program ? method_number(method) : event.method;
        if (event.code == EVENT_SINGLE_STEP && self->floods % VERIFIED_ONE_IN == 0) {
            event.marks |= verify_position(self, thread, method);
        }
        record_event(self, event);
    }
    run_steps_at(self, event);
    visit_end(self);
}

void handle_life_event(JNIEnv *jni, jthread thread, event_id code) {
    actor *self = visit_begin(jni, thread);
    if (self != NULL) {
        record event = {.code = (uint8_t)code, .subject = subject_of(self)};
        if (agent.in_program && self->index < MAX_WORKERS) {
            agent.threads[self->index].finished = true;
        }
        record_event(self, event);
        run_steps_at(self, event);
        visit_end(self);
    }
}

void handle_own_event(JNIEnv *jni, record event) {
    jthread thread = NULL;
    if (JVMTI(GetCurrentThread, &thread) == JVMTI_ERROR_NONE) {
        handle_event(jni, thread, NULL, event);
    }
}

void handle_anonymous_event(record event) {
    actor *self = visit_anonymously();
    if (self != NULL) {
        event.subject = THREAD_NONE;
        record_event(self, event);
        visit_end(self);
    }
}
