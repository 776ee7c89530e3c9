// What debuggers do to frames, and the debuggee's reports of the effects.
#include "agents/controller/answers.h"
#include "agents/controller/breakpoint.h"
#include "agents/controller/cleanup.h"
#include "agents/controller/java.h"
#include "agents/controller/methods.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"
#include "agents/controller/stack.h"

#include <string.h>

// Describes the call and, for a thread that is still, its frame. False if the step must be skipped:
// in a wild plan no frame can be relied on to stay.
static bool prepare_frame_call(actor *self, plan_step step, stack *frames, record *call) {
    *call = (record){.code = step.operation, .subject = step.thread};
    frames->count = 0;
    if (agent.plan->wild || !is_still(self, step.thread)) {
        return !agent.plan->wild;
    }
    if (!stack_read_defined(self, step.thread, frames)) {
        return false;
    }
    stack_describe(frames, (jint)step.value, call);
    call->marks |= event_marks_of(self, step.thread);
    return true;
}

// A frame may be cut short if it is a behaviour's and leaves no lock behind, if no stop is on its
// way, and if no upcall's frame could take the pending cut. A call that will be refused is always
// safe.
static bool may_cut_short(plan_step step, const stack *frames) {
    return frames->count == 0 || frames->frames[0].location < 0 ||
           ((stack_traits(frames, 0) & METHOD_SCENARIO) &&
            !(agent.plan->workers[step.thread].behaviours & (DOES(LOCK) | DOES(LOAD))) &&
            !plan_uses(agent.plan, OP_UPCALL) && agent.threads[step.thread].stop_state == ARMED);
}

// A cut that was made to be refused may have hit library code, if the VM accepts it.
static void end_cutting_short(actor *self, const stack *frames, record *call, jvmtiError result) {
    if (result == JVMTI_ERROR_NONE && frames->count > 0 &&
        !(stack_traits(frames, 0) & METHOD_SCENARIO)) {
        record_taint(self, call);
    }
    if (call_end(self, call, result)) {
        agent.threads[call->subject].altered_lap = call->lap;
    }
}

// Has the worker say, at the end of its lap, how often it has called the popped method since.
static void await_reinvocation(const actor *self, thread_slot *slot) {
    slot->entries_at_pop = JNI(self->jni, GetIntField, slot->worker, java.entries);
    JNI(self->jni, SetBooleanField, slot->worker, java.popped, JNI_TRUE);
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Agent_poppedLapEnded(JNIEnv *, jclass, jint worker,
                                                           jint entries) {
    if (is_worker_slot(worker)) {
        uint32_t calls = (uint32_t)entries - (uint32_t)agent.threads[worker].entries_at_pop;
        record_note(
            &agent.actors[worker],
            (record){.code = NOTE_POPPED_LAP_ENDED, .subject = (uint8_t)worker, .value = calls});
        // The pop may still be pending, and would hit whatever runs there next.
        if (calls != 1) {
            agent.tainted = true;
        }
    }
}

static bool may_unmount_in_scope(uint8_t worker) {
    uint32_t traits = worker_traits(&agent.plan->workers[worker]);
    return is_virtual(worker) && (traits & IS_SCOPE) &&
           (traits & (USES_SCHEDULER | USES_LIBRARY | USES_MONITOR | USES_LOCK));
}

void op_pop_frame(actor *self, plan_step step) {
    stack frames;
    record call;
    if (prepare_frame_call(self, step, &frames, &call) && may_cut_short(step, &frames) &&
        (step.thread != self->index || release_has(agent.release, RELEASE_POP_OWN_FRAME))) {
        bool calls_from_java = (stack_traits(&frames, 0) & METHOD_SCENARIO) &&
                               (stack_traits(&frames, 1) & (METHOD_SCENARIO | METHOD_LAPS));
        call.marks |= calls_from_java ? MARK_YES : 0;
        call_begin(self, &call);
        jvmtiError result = JVMTI(PopFrame, thread_of(step));
        if (result == JVMTI_ERROR_NONE && (stack_traits(&frames, 0) & METHOD_COUNTED) &&
            (stack_traits(&frames, 1) & METHOD_LAPS)) {
            await_reinvocation(self, &agent.threads[step.thread]);
        } else if (result == JVMTI_ERROR_NONE && may_unmount_in_scope(step.thread)) {
            // Nothing shows whether the pop was completed, or is left to a carrier's later frames.
            agent.shared->spent = true;
        }
        end_cutting_short(self, &frames, &call, result);
    }
}

static jvmtiError force_return(const actor *self, plan_step step, char returns) {
    if (returns != '\0' && strchr("ZBCSI", returns) != NULL) {
        return JVMTI(ForceEarlyReturnInt, thread_of(step), 0);
    }
    if (returns == 'J') {
        return JVMTI(ForceEarlyReturnLong, thread_of(step), 0);
    }
    if (returns == 'F') {
        return JVMTI(ForceEarlyReturnFloat, thread_of(step), 0);
    }
    if (returns == 'D') {
        return JVMTI(ForceEarlyReturnDouble, thread_of(step), 0);
    }
    if (returns != 'L') {
        return JVMTI(ForceEarlyReturnVoid, thread_of(step));
    }
    jobject forced = JNI(self->jni, GetObjectField, agent.threads[step.thread].worker, java.forced);
    jvmtiError result = JVMTI(ForceEarlyReturnObject, thread_of(step), forced);
    JNI(self->jni, DeleteLocalRef, forced);
    return result;
}

void op_early_return(actor *self, plan_step step) {
    stack frames;
    record call;
    if (prepare_frame_call(self, step, &frames, &call) && may_cut_short(step, &frames)) {
        char returns = agent.shared->methods.entries[call.method].returns;
        // In its own callback the frame is interpreted, so the refusal changes nothing.
        if (step.thread == self->index && !is_virtual(step.thread) && returns != 'V' &&
            (stack_traits(&frames, 0) & METHOD_SCENARIO) &&
            (event_rows[self->event].traits & EVENT_IN_METHOD)) {
            ASK_RESULT(self, JVMTI_ERROR_TYPE_MISMATCH, ForceEarlyReturnVoid, thread_of(step));
        }
        call_begin(self, &call);
        end_cutting_short(self, &frames, &call, force_return(self, step, returns));
    }
}

// The VM need not check a slot's type, so an object is asked for only where there is one.
void op_get_local(actor *self, plan_step step) {
    stack frames;
    record call;
    if (!prepare_frame_call(self, step, &frames, &call)) {
        return;
    }
    jint depth = (jint)step.value;
    uint16_t traits = stack_traits(&frames, depth);
    if (depth < frames.count && !(traits & (METHOD_HAS_THIS | METHOD_TAKES_INT | METHOD_NATIVE))) {
        return;
    }
    call_begin(self, &call);
    if (traits & METHOD_HAS_THIS) {
        jobject receiver = NULL;
        call_end(self, &call, JVMTI(GetLocalObject, thread_of(step), depth, 0, &receiver));
        JNI(self->jni, DeleteLocalRef, receiver);
        return;
    }
    jint value = 0;
    jvmtiError result = JVMTI(GetLocalInt, thread_of(step), depth, 0, &value);
    call.value = (uint32_t)value;
    call_end(self, &call, result);
}

void op_get_receiver(actor *self, plan_step step) {
    if (is_altered(self, step.thread)) {
        return;
    }
    jobject receiver = NULL;
    record call = call_step(self, step);
    call_end(self, &call, JVMTI(GetLocalInstance, thread_of(step), (jint)step.value, &receiver));
    JNI(self->jni, DeleteLocalRef, receiver);
}

void op_set_local(actor *self, plan_step step) {
    enum {
        HARMLESS = METHOD_SCENARIO | METHOD_TAKES_INT,
        UNLIKE_ANY_LAP = 1 << 30
    };
    stack frames;
    record call;
    if (!prepare_frame_call(self, step, &frames, &call)) {
        return;
    }
    jint depth = (jint)step.value;
    if ((stack_traits(&frames, depth) & HARMLESS) == HARMLESS) {
        call.value = UNLIKE_ANY_LAP + self->calls;
        call_begin(self, &call);
        call_end(self, &call, JVMTI(SetLocalInt, thread_of(step), depth, 0, (jint)call.value));
    }
}

static void clear_breakpoint(actor *) {
    JVMTI(ClearBreakpoint, breakpoint_position.method, breakpoint_position.location);
}

void op_set_breakpoint(actor *self, plan_step step) {
    if (breakpoint_position.method != NULL) {
        cleanup_add(clear_breakpoint);
        record call = call_step(self, step);
        call_end(self, &call,
                 JVMTI(SetBreakpoint, breakpoint_position.method, breakpoint_position.location));
    }
}

void op_clear_breakpoint(actor *self, plan_step step) {
    if (breakpoint_position.method != NULL) {
        record call = call_step(self, step);
        call_end(self, &call,
                 JVMTI(ClearBreakpoint, breakpoint_position.method, breakpoint_position.location));
    }
}

static void debuggee_reports(jint worker, note_id note, jint value, bool yes) {
    if (is_worker_slot(worker) && may_flood(&agent.actors[worker])) {
        record_note(&agent.actors[worker], (record){.code = (uint8_t)note,
                                                    .subject = (uint8_t)worker,
                                                    .value = (uint32_t)value,
                                                    .marks = yes ? MARK_YES : 0});
    }
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Debuggee_entered(JNIEnv *, jclass, jint worker, jint value) {
    debuggee_reports(worker, NOTE_SUBJECT_ENTERED, value, false);
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Debuggee_passed(JNIEnv *, jclass, jint worker, jint value) {
    debuggee_reports(worker, NOTE_SUBJECT_PASSED, value, false);
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Debuggee_finalizing(JNIEnv *, jclass, jint worker) {
    debuggee_reports(worker, NOTE_SUBJECT_FINALLY, 0, false);
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Debuggee_returned(JNIEnv *, jclass, jint worker, jint which,
                                                        jboolean still_locked) {
    debuggee_reports(worker, NOTE_SUBJECT_RETURNED, which, still_locked);
    // The heap may hold a stale reference now.
    if (which == RETURNED_NEITHER) {
        agent.shared->spent = true;
    }
}
