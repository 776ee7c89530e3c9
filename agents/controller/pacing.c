// The operations that pace a trial.
#include "agents/controller/java.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"
#include "agents/controller/timing.h"
#include "agents/pause/pause.h"

void op_delay(actor *, plan_step step) {
    dwell(step.value);
}

// A program's thread has no laps, and may have nothing to do.
static void await_movement(plan_step step) {
    enum {
        LONGEST_WAIT = 100 * 1000
    };
    jint state = 0;
    JVMTI(GetThreadState, thread_of(step), &state);
    if (state & JVMTI_THREAD_STATE_RUNNABLE) {
        dwell(step.value / 8 < LONGEST_WAIT ? step.value / 8 : LONGEST_WAIT);
    }
}

void op_await(actor *self, plan_step step) {
    const thread_slot *slot = &agent.threads[step.thread];
    if (holds(self, step.thread) || !slot->started) {
        return;
    }
    if (agent.in_program) {
        await_movement(step);
        return;
    }
    uint32_t first = lap_of(self, step.thread);
    uint32_t lap = first;
    patience wait = patience_of(step.value);
    while (lap == first && !slot->finished && patience_left(&wait)) {
        lap = lap_of(self, step.thread);
    }
    record_note(self, (record){.code = NOTE_LAP, .subject = step.thread, .lap = lap, .value = lap});
}

void op_await_end(actor *self, plan_step step) {
    const thread_slot *slot = &agent.threads[step.thread];
    patience wait = patience_of(step.value);
    while (slot->started && !slot->finished && !holds(self, step.thread) && patience_left(&wait)) {
    }
}

void op_await_pause(actor *, plan_step step) {
    patience wait = patience_of(step.value);
    while (agent.shared->pauses.rule_count > 0 && !pause_holds_target() && patience_left(&wait)) {
    }
}

void op_start(actor *self, plan_step step) {
    thread_slot *slot = &agent.threads[step.thread];
    if (slot->started || !thread_claim(self, step.thread)) {
        return;
    }
    if (!atomic_exchange(&slot->started, true)) {
        record call = call_step(self, step);
        JNI(self->jni, CallVoidMethod, slot->worker, java.start);
        java_require(self->jni, "starting a worker");
        call_end(self, &call, JVMTI_ERROR_NONE);
    }
    thread_release(self, step.thread);
}
