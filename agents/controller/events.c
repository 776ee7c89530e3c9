#include "agents/controller/events.h"

#include "agents/controller/native_threads.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"

jvmtiEvent event_numbers[EVENT_COUNT];

// For each thread, and last for all threads: the events that the trial has ever enabled.
static _Atomic event_set events_enabled[THREAD_ALL + 1];

static void switch_event(actor *self, plan_step step, jvmtiEventMode mode) {
    if (event_numbers[step.event] == 0) {
        return;
    }
    jthread thread = step.thread == THREAD_ALL ? NULL : thread_of(step);
    record call = {.code = step.operation, .subject = step.thread, .value = step.event};
    call_begin(self, &call);
    call_end(self, &call, JVMTI(SetEventNotificationMode, mode, event_numbers[step.event], thread));
}

void op_enable(actor *self, plan_step step) {
    events_enabled[step.thread] |= bit(step.event);
    switch_event(self, step, JVMTI_ENABLE);
}

void op_disable(actor *self, plan_step step) {
    switch_event(self, step, JVMTI_DISABLE);
}

static void disable_enabled(actor *self, uint8_t thread, uint32_t traits) {
    for (unsigned event = 0; event < EVENT_COUNT; event++) {
        if ((events_enabled[thread] & bit(event)) &&
            (event_rows[event].traits & traits) == traits) {
            op_disable(self, (plan_step){OP_DISABLE, thread, (uint8_t)event, 0});
        }
    }
}

void events_calm(actor *coordinator) {
    disable_enabled(coordinator, THREAD_ALL, EVENT_FLOODS);
}

// HotSpot counts the events of a thread that has ended as enabled, until an event is switched after
// that thread has gone. The next trial would show what this one has caused.
static void forget_events_of_workers(void) {
    bool had_events = false;
    for (uint8_t i = 0; i < agent.plan->worker_count; i++) {
        had_events |= events_enabled[i] != 0;
        if (events_enabled[i] != 0 && !is_virtual(i) && agent.threads[i].began) {
            agent.shared->spent |= !native_thread_await_exit(agent.shared->actors[i].tid);
        }
    }
    if (had_events) {
        JVMTI(SetEventNotificationMode, JVMTI_DISABLE, JVMTI_EVENT_DATA_DUMP_REQUEST, NULL);
    }
}

void events_reset(actor *coordinator) {
    disable_enabled(coordinator, THREAD_ALL, 0);
    for (uint8_t i = agent.in_program ? 0 : FIRST_CARRIER; i < THREAD_COUNT; i++) {
        disable_enabled(coordinator, i, 0);
    }
    if (!agent.in_program) {
        forget_events_of_workers();
    }
    for (unsigned i = 0; i <= THREAD_ALL; i++) {
        events_enabled[i] = 0;
    }
}
