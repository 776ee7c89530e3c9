// StopThread and InterruptThread.
//
// An asynchronous exception can land at any bytecode. So a stop goes only to a worker that is
// armed, which it is inside the try block of Worker.run, and the worker arms again only after
// catching it.
#include "agents/controller/operations.h"

#include "agents/controller/answers.h"
#include "agents/controller/java.h"
#include "agents/controller/record.h"
#include "agents/controller/stack.h"
#include "agents/controller/timing.h"

static bool change_stop_state(thread_slot *slot, int from, int to) {
    return atomic_compare_exchange_strong(&slot->stop_state, &from, to);
}

// Whether a stop leaves the JDK's own data intact, wherever in the worker's laps it lands. A
// callback would swallow one that landed in its upcall.
static bool can_take_stop(uint8_t worker) {
    uint32_t unsafe = USES_LIBRARY | (is_virtual(worker) ? USES_SCHEDULER : 0);
    return !(worker_traits(&agent.plan->workers[worker]) & unsafe) &&
           !plan_uses(agent.plan, OP_UPCALL) && !plan_interrupts_from(agent.plan, worker);
}

// Object.wait runs library code on a virtual thread, on either side of the wait itself.
static bool is_around_wait(actor *self, uint8_t worker, uint32_t state) {
    stack frames;
    return is_virtual(worker) && is_still(self, worker) &&
           (agent.plan->workers[worker].behaviours & (DOES(WAIT) | DOES(LONG_WAIT))) &&
           !(state &
             (JVMTI_THREAD_STATE_IN_OBJECT_WAIT | JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER)) &&
           !(stack_read(self, worker, &frames) &&
             (stack_traits(&frames, 0) & (METHOD_SCENARIO | METHOD_LAPS)));
}

static bool expects_refusal(const actor *self, uint8_t worker, uint32_t state) {
    return !(state & JVMTI_THREAD_STATE_ALIVE) ||
           (is_virtual(worker) &&
            (!is_still(self, worker) || (state & JVMTI_THREAD_STATE_WAITING)));
}

void op_stop(actor *self, plan_step step) {
    thread_slot *slot = &agent.threads[step.thread];
    record call = {.code = OP_STOP, .subject = step.thread, .value = agent.stops_sent++};
    if (call.value >= (uint64_t)JNI(self->jni, GetArrayLength, java.stops) ||
        (agent.plan->workers[step.thread].behaviours & DOES(SCENARIO))) {
        return;
    }
    if (is_still(self, step.thread)) {
        call.lap = lap_of(self, step.thread);
        call.marks = event_marks_of(self, step.thread);
    }
    // PopFrame or ForceEarlyReturn is pending, and what a stop does then is not specified.
    if (is_altered(self, step.thread)) {
        return;
    }
    JVMTI(GetThreadState, slot->thread, (jint *)&call.state);
    bool armed = can_take_stop(step.thread) && !is_around_wait(self, step.thread, call.state) &&
                 change_stop_state(slot, ARMED, SENDING);
    if (!armed && !agent.plan->wild && !expects_refusal(self, step.thread, call.state)) {
        return;
    }
    if (!armed && slot->stop_state == SENT && !agent.plan->wild) {
        return;
    }
    jobject exception = JNI(self->jni, GetObjectArrayElement, java.stops, (jsize)call.value);
    call_begin(self, &call);
    jvmtiError result = JVMTI(StopThread, slot->thread, exception);
    if (!armed && result == JVMTI_ERROR_NONE) {
        record_taint(self, &call);
    }
    bool accepted = call_end(self, &call, result);
    if (armed) {
        change_stop_state(slot, SENDING, accepted ? SENT : ARMED);
    }
    JNI(self->jni, DeleteLocalRef, exception);
}

// The handler of a stop clears the status, as does a wait on a raw monitor.
static bool keeps_interrupt(uint8_t worker) {
    return !(worker_traits(&agent.plan->workers[worker]) & (EATS_INTERRUPT | USES_LIBRARY)) &&
           !plan_uses(agent.plan, OP_STOP) && !plan_uses_in_callback(agent.plan, OP_RAW_WAIT);
}

void op_interrupt(actor *self, plan_step step) {
    // For a virtual thread the VM runs Java code, which takes locks.
    if ((agent.plan->workers[step.thread].behaviours & DOES(SCENARIO)) ||
        (is_virtual(step.thread) && holds_any(self)) ||
        (self->event != NO_EVENT && self->event != EVENT_HOOK)) {
        return;
    }
    self->marks |= is_virtual(step.thread) ? MARK_MAY_BLOCK : 0;
    record call = call_step(self, step);
    jint state = 0;
    if (call_end(self, &call, JVMTI(InterruptThread, thread_of(step))) &&
        keeps_interrupt(step.thread) &&
        (self->answered = JVMTI(GetThreadState, thread_of(step), &state)) == JVMTI_ERROR_NONE &&
        !agent.threads[step.thread].finished) {
        record_answer(self, FUNCTION_InterruptThread, ASPECT_WHOLE,
                      (state & JVMTI_THREAD_STATE_INTERRUPTED) != 0, true);
    }
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Agent_armed(JNIEnv *, jclass, jint worker) {
    if (is_worker_slot(worker)) {
        agent.threads[worker].deliveries_offered = 0;
        agent.threads[worker].stop_state = ARMED;
    }
}

// The VM thread may be starved, but it takes operations in order, and this one waits for its turn.
static void await_queued_stop(jthread thread) {
    jvmtiStackInfo *stacks = NULL;
    if (JVMTI(GetThreadListStackTraces, 1, &thread, 0, &stacks) == JVMTI_ERROR_NONE) {
        JVMTI(Deallocate, (unsigned char *)stacks);
    }
}

// Each return from here is a point at which every HotSpot delivers a pending stop.
JNIEXPORT jboolean JNICALL Java_jvmtifuzz_Agent_disarmed(JNIEnv *, jclass, jint worker) {
    enum {
        DELIVERIES_OFFERED = 100,
        BETWEEN_OFFERS = 20 * 1000
    };
    if (!is_worker_slot(worker) || change_stop_state(&agent.threads[worker], ARMED, DISARMED)) {
        return JNI_TRUE;
    }
    thread_slot *slot = &agent.threads[worker];
    if (slot->stop_state == SENT && ++slot->deliveries_offered > DELIVERIES_OFFERED) {
        agent.tainted = true;
        return JNI_TRUE;
    }
    if (slot->deliveries_offered == DELIVERIES_OFFERED / 2 &&
        release_has(agent.release, RELEASE_QUEUED_STOPS)) {
        await_queued_stop(slot->thread);
    }
    dwell(BETWEEN_OFFERS);
    return JNI_FALSE;
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Agent_stopped(JNIEnv *, jclass, jint worker, jint stop,
                                                    jboolean interrupted) {
    if (is_worker_slot(worker)) {
        agent.threads[worker].box_token = 0;
        record_note(&agent.actors[worker], (record){.code = NOTE_STOP_CAUGHT,
                                                    .subject = (uint8_t)worker,
                                                    .value = (uint64_t)stop,
                                                    .marks = interrupted ? MARK_YES : 0});
    }
}
