// The callbacks of the controller's own environment. Each records its event and runs the plan's
// steps.
#include "agents/controller/events.h"
#include "agents/controller/java.h"
#include "agents/controller/methods.h"
#include "agents/controller/record.h"
#include "agents/controller/steps.h"
#include "agents/controller/visits.h"

#include <stdarg.h>

// Asks the VM which thread this is and what is on top of its stack.
static uint16_t verify_position(const actor *self, jthread thread, jmethodID method) {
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

static void run_steps_at(actor *self, record event) {
    uint16_t traits = method_traits(event.method);
    bool at_breakpoint = (traits & METHOD_SUBJECT) &&
                         event.location == breakpoint_position.location &&
                         (event.code == EVENT_BREAKPOINT || event.code == EVENT_SINGLE_STEP);
    if ((traits & METHOD_SCENARIO) || !(event_rows[event.code].traits & EVENT_IN_METHOD)) {
        steps_in_callback(self, event.code,
                          MARK_AT_EVENT | (at_breakpoint ? MARK_AT_BREAKPOINT : 0));
    }
}

// An event that may come in floods. Those in a method count only in the scenario's own methods.
static void handle_event(JNIEnv *jni, jthread thread, jmethodID method, record event) {
    enum {
        VERIFIED_ONE_IN = 16
    };
    event.method = method_find(method);
    // No step may come in a native method, so one that does is recorded.
    uint16_t recorded = METHOD_SCENARIO | (event.code == EVENT_SINGLE_STEP ? METHOD_NATIVE : 0);
    if (method != NULL && !(method_traits(event.method) & recorded)) {
        return;
    }
    actor *self = visit_begin(jni, thread);
    if (self == NULL) {
        return;
    }
    if (may_flood(self)) {
        event.subject = subject_of(self);
        if (event.code == EVENT_SINGLE_STEP && self->floods % VERIFIED_ONE_IN == 0) {
            event.marks |= verify_position(self, thread, method);
        }
        record_event(self, event);
    }
    run_steps_at(self, event);
    visit_end(self);
}

// An event that comes once in a thread's life, and so is always recorded.
static void handle_life_event(JNIEnv *jni, jthread thread, event_id code) {
    actor *self = visit_begin(jni, thread);
    if (self != NULL) {
        record event = {.code = (uint8_t)code, .subject = subject_of(self)};
        record_event(self, event);
        run_steps_at(self, event);
        visit_end(self);
    }
}

static void JNICALL on_frame_pop(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                                 jboolean by_exception) {
    enum {
        VERIFIED_ONE_IN = 4
    };
    actor *self = visit_begin(jni, thread);
    if (self == NULL) {
        return;
    }
    jint height = 0;
    (*env)->GetFrameCount(env, thread, &height);
    record event = {.code = EVENT_FRAME_POP,
                    .subject = subject_of(self),
                    .method = method_number(method),
                    .height = (uint16_t)height,
                    .lap = self->index < MAX_WORKERS ? lap_of(self, self->index) : 0,
                    .marks = by_exception ? MARK_BY_EXCEPTION : 0};
    if (self->frame_pops++ % VERIFIED_ONE_IN == 0) {
        event.marks |= verify_position(self, thread, method);
    }
    record_event(self, event);
    run_steps_at(self, event);
    visit_end(self);
}

static void JNICALL on_single_step(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                                   jlocation location) {
    (void)env;
    handle_event(jni, thread, method,
                 (record){.code = EVENT_SINGLE_STEP, .location = (int32_t)location});
}

static void JNICALL on_breakpoint(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                                  jlocation location) {
    (void)env;
    handle_event(jni, thread, method,
                 (record){.code = EVENT_BREAKPOINT, .location = (int32_t)location});
}

static void JNICALL on_method_entry(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method) {
    (void)env;
    handle_event(jni, thread, method, (record){.code = EVENT_METHOD_ENTRY});
}

static uint64_t which_object(JNIEnv *jni, jthread thread, jobject object) {
    actor *self = visit_begin(jni, thread);
    if (self == NULL) {
        return 0;
    }
    jobject worker = agent.threads[self->index].worker;
    jobject forced = JNI(jni, GetObjectField, worker, java.forced);
    uint64_t which = JNI(jni, IsSameObject, object, worker)   ? RETURNED_NATURAL
                     : JNI(jni, IsSameObject, object, forced) ? RETURNED_FORCED
                                                              : RETURNED_NEITHER;
    JNI(jni, DeleteLocalRef, forced);
    visit_end(self);
    return which;
}

static void JNICALL on_method_exit(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                                   jboolean by_exception, jvalue returned) {
    (void)env;
    record event = {.code = EVENT_METHOD_EXIT, .marks = by_exception ? MARK_BY_EXCEPTION : 0};
    if (!by_exception && method == breakpoint_position.method) {
        event.value = which_object(jni, thread, returned.l);
    }
    handle_event(jni, thread, method, event);
}

// The callbacks below ignore the parameters that JVMTI passes after the ones they name.

static void JNICALL on_exception(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method) {
    (void)env;
    handle_event(jni, thread, method, (record){.code = EVENT_EXCEPTION});
}

static void JNICALL on_exception_catch(jvmtiEnv *env, JNIEnv *jni, jthread thread,
                                       jmethodID method) {
    (void)env;
    handle_event(jni, thread, method, (record){.code = EVENT_EXCEPTION_CATCH});
}

static void JNICALL on_field_modification(jvmtiEnv *env, JNIEnv *jni, jthread thread,
                                          jmethodID method) {
    (void)env;
    handle_event(jni, thread, method, (record){.code = EVENT_FIELD_MODIFICATION});
}

static void JNICALL on_monitor_enter(jvmtiEnv *env, JNIEnv *jni, jthread thread) {
    (void)env;
    handle_event(jni, thread, NULL, (record){.code = EVENT_MONITOR_ENTER});
}

static void JNICALL on_monitor_entered(jvmtiEnv *env, JNIEnv *jni, jthread thread) {
    (void)env;
    handle_event(jni, thread, NULL, (record){.code = EVENT_MONITOR_ENTERED});
}

static void JNICALL on_monitor_wait(jvmtiEnv *env, JNIEnv *jni, jthread thread) {
    (void)env;
    handle_event(jni, thread, NULL, (record){.code = EVENT_MONITOR_WAIT});
}

static void JNICALL on_monitor_waited(jvmtiEnv *env, JNIEnv *jni, jthread thread) {
    (void)env;
    handle_event(jni, thread, NULL, (record){.code = EVENT_MONITOR_WAITED});
}

static void JNICALL on_sampled_alloc(jvmtiEnv *env, JNIEnv *jni, jthread thread) {
    (void)env;
    handle_event(jni, thread, NULL, (record){.code = EVENT_SAMPLED_ALLOC});
}

static void JNICALL on_thread_start(jvmtiEnv *env, JNIEnv *jni, jthread thread) {
    (void)env;
    handle_life_event(jni, thread, EVENT_THREAD_START);
}

static void JNICALL on_thread_end(jvmtiEnv *env, JNIEnv *jni, jthread thread) {
    (void)env;
    handle_life_event(jni, thread, EVENT_THREAD_END);
}

static void JNICALL on_virtual_start(jvmtiEnv *env, JNIEnv *jni, jthread thread) {
    (void)env;
    handle_life_event(jni, thread, EVENT_VIRTUAL_START);
}

static void JNICALL on_virtual_end(jvmtiEnv *env, JNIEnv *jni, jthread thread) {
    (void)env;
    handle_life_event(jni, thread, EVENT_VIRTUAL_END);
}

static void handle_extension_event(va_list arguments, event_id code) {
    JNIEnv *jni = va_arg(arguments, JNIEnv *);
    handle_event(jni, va_arg(arguments, jthread), NULL, (record){.code = (uint8_t)code});
}

static void JNICALL on_virtual_mount(jvmtiEnv *env, ...) {
    va_list arguments;
    va_start(arguments, env);
    handle_extension_event(arguments, EVENT_VIRTUAL_MOUNT);
    va_end(arguments);
}

static void JNICALL on_virtual_unmount(jvmtiEnv *env, ...) {
    va_list arguments;
    va_start(arguments, env);
    handle_extension_event(arguments, EVENT_VIRTUAL_UNMOUNT);
    va_end(arguments);
}

// It may run inside a collection, where JNI is forbidden.
static void JNICALL on_object_free(jvmtiEnv *env, jlong tag) {
    (void)env;
    actor *self = visit_anonymously();
    if (self != NULL) {
        record_event(
            self,
            (record){.code = EVENT_OBJECT_FREE, .subject = THREAD_NONE, .value = (uint64_t)tag});
        visit_end(self);
    }
}

static void JNICALL on_vm_init(jvmtiEnv *env, JNIEnv *jni, jthread thread) {
    (void)env, (void)jni, (void)thread;
    record_note(&agent.actors[ACTOR_CONDUCTOR],
                (record){.code = NOTE_VM_INIT, .subject = THREAD_NONE});
}

// Only the conductor exits the JVM, unless a signal from outside does.
static void JNICALL on_vm_death(jvmtiEnv *env, JNIEnv *jni) {
    (void)env;
    actor *conductor = &agent.actors[ACTOR_CONDUCTOR];
    if (conductor->jni == jni || agent.plan->jvm.load == LOAD_FAILING) {
        record_event(conductor, (record){.code = EVENT_VM_DEATH, .subject = THREAD_NONE});
        agent.followed_ids[ACTOR_CONDUCTOR] = agent.conductor_id;
        steps_in_callback(conductor, EVENT_VM_DEATH, MARK_AT_EVENT);
    }
}

// Hook is no JVMTI event, so its row is free to carry VMInit.
const event_binding event_bindings[EVENT_COUNT] = {
    [EVENT_HOOK] = {JVMTI_EVENT_VM_INIT, NULL, CALLBACK(on_vm_init)},
    [EVENT_FRAME_POP] = {JVMTI_EVENT_FRAME_POP, NULL, CALLBACK(on_frame_pop)},
    [EVENT_SINGLE_STEP] = {JVMTI_EVENT_SINGLE_STEP, NULL, CALLBACK(on_single_step)},
    [EVENT_BREAKPOINT] = {JVMTI_EVENT_BREAKPOINT, NULL, CALLBACK(on_breakpoint)},
    [EVENT_METHOD_ENTRY] = {JVMTI_EVENT_METHOD_ENTRY, NULL, CALLBACK(on_method_entry)},
    [EVENT_METHOD_EXIT] = {JVMTI_EVENT_METHOD_EXIT, NULL, CALLBACK(on_method_exit)},
    [EVENT_EXCEPTION] = {JVMTI_EVENT_EXCEPTION, NULL, CALLBACK(on_exception)},
    [EVENT_EXCEPTION_CATCH] = {JVMTI_EVENT_EXCEPTION_CATCH, NULL, CALLBACK(on_exception_catch)},
    [EVENT_FIELD_MODIFICATION] = {JVMTI_EVENT_FIELD_MODIFICATION, NULL,
                                  CALLBACK(on_field_modification)},
    [EVENT_MONITOR_ENTER] = {JVMTI_EVENT_MONITOR_CONTENDED_ENTER, NULL, CALLBACK(on_monitor_enter)},
    [EVENT_MONITOR_ENTERED] = {JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, NULL,
                               CALLBACK(on_monitor_entered)},
    [EVENT_MONITOR_WAIT] = {JVMTI_EVENT_MONITOR_WAIT, NULL, CALLBACK(on_monitor_wait)},
    [EVENT_MONITOR_WAITED] = {JVMTI_EVENT_MONITOR_WAITED, NULL, CALLBACK(on_monitor_waited)},
    [EVENT_SAMPLED_ALLOC] = {JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, NULL, CALLBACK(on_sampled_alloc)},
    [EVENT_THREAD_START] = {JVMTI_EVENT_THREAD_START, NULL, CALLBACK(on_thread_start)},
    [EVENT_THREAD_END] = {JVMTI_EVENT_THREAD_END, NULL, CALLBACK(on_thread_end)},
    [EVENT_VIRTUAL_START] = {JVMTI_EVENT_VIRTUAL_THREAD_START, NULL, CALLBACK(on_virtual_start)},
    [EVENT_VIRTUAL_END] = {JVMTI_EVENT_VIRTUAL_THREAD_END, NULL, CALLBACK(on_virtual_end)},
    [EVENT_VIRTUAL_MOUNT] = {0, "com.sun.hotspot.events.VirtualThreadMount",
                             CALLBACK(on_virtual_mount)},
    [EVENT_VIRTUAL_UNMOUNT] = {0, "com.sun.hotspot.events.VirtualThreadUnmount",
                               CALLBACK(on_virtual_unmount)},
    [EVENT_OBJECT_FREE] = {JVMTI_EVENT_OBJECT_FREE, NULL, CALLBACK(on_object_free)},
    [EVENT_VM_DEATH] = {JVMTI_EVENT_VM_DEATH, NULL, CALLBACK(on_vm_death)},
};
