#include "agents/controller/callbacks.h"

#include "agents/controller/actions.h"
#include "agents/controller/breakpoint.h"
#include "agents/controller/delivery.h"
#include "agents/controller/events.h"
#include "agents/controller/java.h"
#include "agents/controller/loading.h"
#include "agents/controller/methods.h"
#include "agents/controller/program_threads.h"
#include "agents/controller/record.h"
#include "agents/controller/visits.h"

#include <stdarg.h>
#include <string.h>

// Callbacks have many types, and JVMTI keeps them in what is in effect an array.
#define CALLBACK(function) ((void (*)(void))(function))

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

static void JNICALL on_single_step(jvmtiEnv *, JNIEnv *jni, jthread thread, jmethodID method,
                                   jlocation location) {
    handle_event(jni, thread, method,
                 (record){.code = EVENT_SINGLE_STEP, .location = (int32_t)location});
}

static void JNICALL on_breakpoint(jvmtiEnv *, JNIEnv *jni, jthread thread, jmethodID method,
                                  jlocation location) {
    handle_event(jni, thread, method,
                 (record){.code = EVENT_BREAKPOINT, .location = (int32_t)location});
}

static void JNICALL on_method_entry(jvmtiEnv *, JNIEnv *jni, jthread thread, jmethodID method) {
    handle_event(jni, thread, method, (record){.code = EVENT_METHOD_ENTRY});
}

static uint64_t which_object(JNIEnv *jni, jthread thread, jobject object) {
    if (object == NULL) {
        return RETURNED_NULL;
    }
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

static void JNICALL on_method_exit(jvmtiEnv *, JNIEnv *jni, jthread thread, jmethodID method,
                                   jboolean by_exception, jvalue returned) {
    record event = {.code = EVENT_METHOD_EXIT, .marks = by_exception ? MARK_BY_EXCEPTION : 0};
    event.datum =
        by_exception
            ? 0
            : datum_of(agent.shared->methods.entries[method_find(method)].returns, returned);
    if (!by_exception && method == breakpoint_position.method) {
        event.value = which_object(jni, thread, returned.l);
    }
    handle_event(jni, thread, method, event);
}

// The callbacks below ignore the parameters that JVMTI passes after the ones they name.

static void JNICALL on_monitor_enter(jvmtiEnv *, JNIEnv *jni, jthread thread) {
    handle_event(jni, thread, NULL, (record){.code = EVENT_MONITOR_ENTER});
}

static void JNICALL on_monitor_entered(jvmtiEnv *, JNIEnv *jni, jthread thread) {
    handle_event(jni, thread, NULL, (record){.code = EVENT_MONITOR_ENTERED});
}

static void JNICALL on_monitor_wait(jvmtiEnv *, JNIEnv *jni, jthread thread, jobject,
                                    jlong timeout) {
    handle_event(jni, thread, NULL,
                 (record){.code = EVENT_MONITOR_WAIT, .datum = (uint32_t)timeout});
}

static void JNICALL on_monitor_waited(jvmtiEnv *, JNIEnv *jni, jthread thread) {
    handle_event(jni, thread, NULL, (record){.code = EVENT_MONITOR_WAITED});
}

static void JNICALL on_sampled_alloc(jvmtiEnv *, JNIEnv *jni, jthread thread) {
    handle_event(jni, thread, NULL, (record){.code = EVENT_SAMPLED_ALLOC});
}

static void JNICALL on_thread_start(jvmtiEnv *, JNIEnv *jni, jthread thread) {
    if (agent.in_program) {
        program_threads_note_start(jni, thread, false);
    } else {
        handle_life_event(jni, thread, EVENT_THREAD_START);
    }
}

static void JNICALL on_thread_end(jvmtiEnv *, JNIEnv *jni, jthread thread) {
    handle_life_event(jni, thread, EVENT_THREAD_END);
}

static void JNICALL on_virtual_start(jvmtiEnv *, JNIEnv *jni, jthread thread) {
    if (agent.in_program) {
        program_threads_note_start(jni, thread, true);
    } else {
        handle_life_event(jni, thread, EVENT_VIRTUAL_START);
    }
}

static void JNICALL on_virtual_end(jvmtiEnv *, JNIEnv *jni, jthread thread) {
    handle_life_event(jni, thread, EVENT_VIRTUAL_END);
}

static void handle_extension_event(va_list arguments, event_id code) {
    JNIEnv *jni = va_arg(arguments, JNIEnv *);
    handle_event(jni, va_arg(arguments, jthread), NULL, (record){.code = (uint8_t)code});
}

static void JNICALL on_virtual_mount(jvmtiEnv *, ...) {
    va_list arguments;
    va_start(arguments);
    handle_extension_event(arguments, EVENT_VIRTUAL_MOUNT);
    va_end(arguments);
}

static void JNICALL on_virtual_unmount(jvmtiEnv *, ...) {
    va_list arguments;
    va_start(arguments);
    handle_extension_event(arguments, EVENT_VIRTUAL_UNMOUNT);
    va_end(arguments);
}

static void JNICALL on_object_free(jvmtiEnv *, jlong tag) {
    handle_anonymous_event((record){.code = EVENT_OBJECT_FREE, .value = (uint64_t)tag});
}

static void JNICALL on_gc_start(void) {
    handle_anonymous_event((record){.code = EVENT_GC_START});
}

static void JNICALL on_gc_finish(void) {
    handle_anonymous_event((record){.code = EVENT_GC_FINISH});
}

static void JNICALL on_vm_alloc(jvmtiEnv *, JNIEnv *jni, jthread thread) {
    handle_event(jni, thread, NULL, (record){.code = EVENT_VM_ALLOC});
}

static void JNICALL on_native_bind(jvmtiEnv *, JNIEnv *jni, jthread thread) {
    handle_event(jni, thread, NULL, (record){.code = EVENT_NATIVE_BIND});
}

static void JNICALL on_exhausted(jvmtiEnv *, JNIEnv *jni) {
    handle_own_event(jni, (record){.code = EVENT_EXHAUSTED});
}

static void JNICALL on_vm_init(jvmtiEnv *, JNIEnv *jni, jthread) {
    if (agent.in_program) {
        agent.on_vm_init(jni);
        return;
    }
    agent.vm_inits++;
    record_note(&agent.actors[ACTOR_COORDINATOR],
                (record){.code = NOTE_VM_INIT, .subject = THREAD_NONE});
}

// Only the coordinator exits the JVM, unless a signal from outside does.
static void JNICALL on_vm_death(jvmtiEnv *, JNIEnv *jni) {
    actor *coordinator = &agent.actors[ACTOR_COORDINATOR];
    if (agent.in_program) {
        agent.on_vm_death();
    } else if (coordinator->jni == jni || agent.plan->jvm.load == LOAD_FAILING) {
        record_event(coordinator, (record){.code = EVENT_VM_DEATH, .subject = THREAD_NONE});
        agent.followed_ids[ACTOR_COORDINATOR] = agent.coordinator_id;
        steps_in_callback(coordinator, EVENT_VM_DEATH, MARK_AT_EVENT);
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
    [EVENT_FIELD_ACCESS] = {JVMTI_EVENT_FIELD_ACCESS, NULL, CALLBACK(on_field_access)},
    [EVENT_CLASS_FILE_LOAD] = {JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, NULL,
                               CALLBACK(on_class_file_load)},
    [EVENT_CLASS_LOAD] = {JVMTI_EVENT_CLASS_LOAD, NULL, CALLBACK(on_class_load)},
    [EVENT_CLASS_PREPARE] = {JVMTI_EVENT_CLASS_PREPARE, NULL, CALLBACK(on_class_prepare)},
    [EVENT_VM_ALLOC] = {JVMTI_EVENT_VM_OBJECT_ALLOC, NULL, CALLBACK(on_vm_alloc)},
    [EVENT_NATIVE_BIND] = {JVMTI_EVENT_NATIVE_METHOD_BIND, NULL, CALLBACK(on_native_bind)},
    [EVENT_EXHAUSTED] = {JVMTI_EVENT_RESOURCE_EXHAUSTED, NULL, CALLBACK(on_exhausted)},
    [EVENT_GC_START] = {JVMTI_EVENT_GARBAGE_COLLECTION_START, NULL, CALLBACK(on_gc_start)},
    [EVENT_GC_FINISH] = {JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, NULL, CALLBACK(on_gc_finish)},
};

static void install_extension(const jvmtiExtensionEventInfo *extension) {
    for (unsigned i = 0; i < EVENT_COUNT; i++) {
        const event_binding *binding = &event_bindings[i];
        if (binding->extension != NULL && strcmp(binding->extension, extension->id) == 0) {
            event_numbers[i] = (jvmtiEvent)extension->extension_event_index;
            JVMTI(SetExtensionEventCallback, extension->extension_event_index,
                  (jvmtiExtensionEvent)binding->callback);
            // Some releases enable an extension event as soon as it has a callback.
            JVMTI(SetEventNotificationMode, JVMTI_DISABLE, event_numbers[i], NULL);
        }
    }
}

void callbacks_install(void) {
    void (*callbacks[sizeof(jvmtiEventCallbacks) / sizeof(void *)])(void) = {0};
    for (unsigned i = 0; i < EVENT_COUNT; i++) {
        event_numbers[i] = event_bindings[i].number;
        if (event_numbers[i] != 0) {
            callbacks[event_numbers[i] - JVMTI_MIN_EVENT_TYPE_VAL] = event_bindings[i].callback;
        }
    }
    agent_require(JVMTI(SetEventCallbacks, (jvmtiEventCallbacks *)callbacks, sizeof callbacks),
                  "SetEventCallbacks");
    if (agent.capabilities & CAN(VIRTUAL_THREADS)) {
        // The descriptions are small, and are read once in a JVM's life, so they are not freed.
        jint count = 0;
        jvmtiExtensionEventInfo *extensions = NULL;
        agent_require(JVMTI(GetExtensionEvents, &count, &extensions), "GetExtensionEvents");
        for (jint i = 0; i < count; i++) {
            install_extension(&extensions[i]);
        }
    }
}
