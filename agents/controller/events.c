#include "agents/controller/events.h"

#include "agents/controller/operations.h"
#include "agents/controller/record.h"

jvmtiEvent event_numbers[EVENT_COUNT];

// For each thread, and last for all threads: the events that the trial has ever enabled.
static _Atomic event_set events_enabled[THREAD_ALL + 1];

// The trial before this one enabled an event for a worker, whose state may linger as it exits.
static bool follows_event_of_worker;

// Such a plan's own trace shows that.
static bool plan_enables_for_one(void) {
    bool enables = false;
    for (const plan_script *script = agent.plan->scripts;
         script < agent.plan->scripts + agent.plan->script_count; script++) {
        for (uint32_t i = 0; i < script->step_count; i++) {
            enables |=
                script->steps[i].operation == OP_ENABLE && script->steps[i].thread != THREAD_ALL;
        }
    }
    return enables;
}

static void switch_event(actor *self, plan_step step, jvmtiEventMode mode) {
    if (event_numbers[step.event] == 0) {
        return;
    }
    jthread thread = step.thread == THREAD_ALL ? NULL : thread_of(step);
    record call = {.code = step.operation,
                   .subject = step.thread,
                   .value = step.event,
                   .marks = follows_event_of_worker && !plan_enables_for_one() ? MARK_YES : 0};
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

void events_reset(actor *coordinator) {
    disable_enabled(coordinator, THREAD_ALL, 0);
    for (uint8_t i = agent.in_program ? 0 : FIRST_CARRIER; i < THREAD_COUNT; i++) {
        disable_enabled(coordinator, i, 0);
    }
    follows_event_of_worker = false;
    for (unsigned i = 0; i <= THREAD_ALL; i++) {
        follows_event_of_worker |= i < MAX_WORKERS && !agent.in_program && events_enabled[i] != 0;
        events_enabled[i] = 0;
    }
}
