// Environments beside the controller's own: the step gate's, and short-lived ones.
#include "agents/controller/capabilities.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"
#include "agents/controller/stack.h"
#include "agents/controller/timing.h"
#include "agents/controller/visits.h"

typedef struct {
    jvmtiEnv *env;
    capability_set capabilities;
    jvmtiError result; // of the first call on it that failed
} environment;

static void note_result(environment *self, jvmtiError result) {
    self->result = self->result == JVMTI_ERROR_NONE ? result : self->result;
}

static environment new_environment(capability_set capabilities,
                                   const jvmtiEventCallbacks *callbacks) {
    environment made = {.env = environment_create()};
    made.result = capabilities_add(made.env, capabilities & agent.capabilities, &made.capabilities);
    note_result(&made, (*made.env)->SetEventCallbacks(made.env, callbacks, sizeof *callbacks));
    return made;
}

static void switch_in(environment *self, jvmtiEventMode mode, jvmtiEvent event, jthread thread) {
    if (self->result == JVMTI_ERROR_NONE) {
        self->result = (*self->env)->SetEventNotificationMode(self->env, mode, event, thread);
    }
}

static jvmtiError dispose_of(environment *self) {
    note_result(self, (*self->env)->DisposeEnvironment(self->env));
    return self->result;
}

static void record_foreign_event(JNIEnv *jni, jthread thread, record event) {
    actor *self = visit_begin(jni, thread);
    if (self != NULL) {
        event.subject = subject_of(self);
        if (may_flood(self)) {
            record_event(self, event);
        }
        visit_end(self);
    }
}

static void JNICALL on_gated_step(jvmtiEnv *, JNIEnv *jni, jthread thread, jmethodID,
                                  jlocation location) {
    record_foreign_event(
        jni, thread,
        (record){.code = EVENT_SINGLE_STEP, .marks = MARK_GATE, .location = (int32_t)location});
}

// A callback that is merely late cannot be told from a new event by any flag or clock. But this
// environment has SingleStep enabled only while the thread is suspended, so any callback at all
// proves that the thread looked at the setting during a suspension.
void op_step_gate(actor *self, plan_step step) {
    static environment gates[ACTOR_COUNT];
    stack frames;
    if (!holds(self, step.thread) || agent.plan->wild ||
        (agent.in_program && !stack_read_defined(self, step.thread, &frames))) {
        return;
    }
    if (gates[self->index].env == NULL) {
        gates[self->index] = new_environment(CAN(SINGLE_STEP) | CAN(VIRTUAL_THREADS),
                                             &(jvmtiEventCallbacks){.SingleStep = on_gated_step});
    }
    environment gate = gates[self->index];
    record call = call_step(self, step);
    switch_in(&gate, JVMTI_ENABLE, JVMTI_EVENT_SINGLE_STEP, thread_of(step));
    dwell(gate.result == JVMTI_ERROR_NONE ? step.value : 0);
    switch_in(&gate, JVMTI_DISABLE, JVMTI_EVENT_SINGLE_STEP, thread_of(step));
    call_end(self, &call, gate.result);
}

static void record_cycled_event(const jvmtiEnv *env, JNIEnv *jni, jthread thread, event_id code) {
    record_foreign_event(
        jni, thread,
        (record){.code = (uint8_t)code, .marks = MARK_CYCLED, .value = (uintptr_t)env});
}

static void JNICALL on_cycled_entry(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID) {
    record_cycled_event(env, jni, thread, EVENT_METHOD_ENTRY);
}

static void JNICALL on_cycled_wait(jvmtiEnv *env, JNIEnv *jni, jthread thread, jobject, jlong) {
    record_cycled_event(env, jni, thread, EVENT_MONITOR_WAIT);
}

static void JNICALL on_cycled_exit(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID, jboolean,
                                   jvalue) {
    record_cycled_event(env, jni, thread, EVENT_METHOD_EXIT);
}

// MethodExit has a callback but is never enabled here, so it shows a leak from another environment.
// The record's mark says that there was an event for the disposal to silence.
void op_cycle_env(actor *self, plan_step step) {
    record call = call_step(self, step);
    environment cycled = new_environment(CAN(METHOD_ENTRY) | CAN(METHOD_EXIT) |
                                             CAN(MONITOR_EVENTS) | CAN(VIRTUAL_THREADS),
                                         &(jvmtiEventCallbacks){.MethodEntry = on_cycled_entry,
                                                                .MethodExit = on_cycled_exit,
                                                                .MonitorWait = on_cycled_wait});
    call.value = (uintptr_t)cycled.env;
    record_note(self,
                (record){.code = NOTE_ENV_CREATED, .subject = THREAD_NONE, .value = call.value});
    if (cycled.capabilities & CAN(METHOD_ENTRY)) {
        switch_in(&cycled, JVMTI_ENABLE, JVMTI_EVENT_METHOD_ENTRY, NULL);
        call.marks |= MARK_YES;
    }
    if (cycled.capabilities & CAN(MONITOR_EVENTS)) {
        switch_in(&cycled, JVMTI_ENABLE, JVMTI_EVENT_MONITOR_WAIT, NULL);
        call.marks |= MARK_YES;
    }
    dwell(step.value);
    call_end(self, &call, dispose_of(&cycled));
}

static void JNICALL ignore_event(void) {
}

// These events come from compiler, collector and service threads, and some are queued first. No
// rule says which must come, so only the VM's survival is judged.
void op_profile(actor *self, plan_step step) {
    static const jvmtiEvent events[] = {
        JVMTI_EVENT_COMPILED_METHOD_LOAD,
        JVMTI_EVENT_COMPILED_METHOD_UNLOAD,
        JVMTI_EVENT_DYNAMIC_CODE_GENERATED,
        JVMTI_EVENT_GARBAGE_COLLECTION_START,
        JVMTI_EVENT_GARBAGE_COLLECTION_FINISH,
        JVMTI_EVENT_VM_OBJECT_ALLOC,
        JVMTI_EVENT_NATIVE_METHOD_BIND,
        JVMTI_EVENT_CLASS_LOAD,
        JVMTI_EVENT_CLASS_PREPARE,
    };
    void (*callbacks[sizeof(jvmtiEventCallbacks) / sizeof(void *)])(void) = {0};
    for (size_t i = 0; i < sizeof events / sizeof *events; i++) {
        callbacks[events[i] - JVMTI_MIN_EVENT_TYPE_VAL] = ignore_event;
    }
    record call = call_step(self, step);
    environment profiler =
        new_environment(CAN(VIRTUAL_THREADS), (const jvmtiEventCallbacks *)callbacks);
    jvmtiEnv *env = profiler.env;
    const jvmtiCapabilities wanted = {.can_generate_compiled_method_load_events = 1,
                                      .can_generate_garbage_collection_events = 1,
                                      .can_generate_vm_object_alloc_events = 1,
                                      .can_generate_native_method_bind_events = 1};
    note_result(&profiler, (*env)->AddCapabilities(env, &wanted));
    for (size_t i = 0; i < sizeof events / sizeof *events; i++) {
        switch_in(&profiler, JVMTI_ENABLE, events[i], NULL);
    }
    if (profiler.result == JVMTI_ERROR_NONE) {
        profiler.result = (*env)->GenerateEvents(env, JVMTI_EVENT_COMPILED_METHOD_LOAD);
        dwell(step.value);
    }
    call_end(self, &call, dispose_of(&profiler));
}
