// The faults: one function and one row each.
#include "agents/shim/shim.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// These three fit any slot, since they look at no argument.

static jvmtiError pretend(void) {
    return JVMTI_ERROR_NONE;
}

static jvmtiError refuse(void) {
    return JVMTI_ERROR_OPAQUE_FRAME;
}

static jvmtiError hang(void) {
    while (pause() != 0) {
    }
    return JVMTI_ERROR_NONE;
}

// The first call polls for a second, and then goes on by itself.
static jvmtiError stall(jvmtiEnv *env, jthread thread, jint *count) {
    static int polls;
    for (struct timespec until; polls < 100; polls++) {
        clock_gettime(CLOCK_MONOTONIC, &until);
        until.tv_nsec += 10L * 1000 * 1000;
        until = (struct timespec){until.tv_sec + until.tv_nsec / 1000000000,
                                  until.tv_nsec % 1000000000};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
    }
    return real->GetFrameCount(env, thread, count);
}

// It lasts as long as the thread does.
static jvmtiError starve(jvmtiEnv *env, jthread thread, jint *count) {
    for (jint state = JVMTI_THREAD_STATE_ALIVE; state & JVMTI_THREAD_STATE_ALIVE; usleep(1000)) {
        real->GetThreadState(env, thread, &state);
    }
    return real->GetFrameCount(env, thread, count);
}

#define PRETEND ((void *)pretend)
#define DROP PRETEND
#define REFUSE ((void *)refuse)
#define HANG ((void *)hang)

// Queries.

static jvmtiError crash(jvmtiEnv *env, jthread thread, jint *count) {
    static const jint read_only = 1;
    (void)count;
    return real->GetFrameCount(env, thread, (jint *)&read_only);
}

static jvmtiError cut_stack(jvmtiEnv *env, jthread thread, jint start, jint most,
                            jvmtiFrameInfo *frames, jint *count) {
    return real->GetStackTrace(env, thread, start, most > 1 ? 1 : most, frames, count);
}

static jvmtiError shift_stack(jvmtiEnv *env, jthread thread, jint start, jint most,
                              jvmtiFrameInfo *frames, jint *count) {
    static atomic_int calls;
    jvmtiError result = real->GetStackTrace(env, thread, start, most, frames, count);
    frames[0].location += calls++ % 2;
    return result;
}

static jvmtiError locate_caller(jvmtiEnv *env, jthread thread, jint depth, jmethodID *method,
                                jlocation *location) {
    return real->GetFrameLocation(env, thread, depth + 1, method, location);
}

static jvmtiError flip_suspended(jvmtiEnv *env, jthread thread, jint *state) {
    jvmtiError result = real->GetThreadState(env, thread, state);
    *state ^= JVMTI_THREAD_STATE_SUSPENDED;
    return result;
}

static jvmtiError add_blocked(jvmtiEnv *env, jthread thread, jint *state) {
    jvmtiError result = real->GetThreadState(env, thread, state);
    *state |= JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER;
    return result;
}

static jvmtiError misread_local(jvmtiEnv *env, jthread thread, jint depth, jint slot, jint *value) {
    jvmtiError result = real->GetLocalInt(env, thread, depth, slot, value);
    ++*value;
    return result;
}

// Requests.

static jvmtiError notify_caller(jvmtiEnv *env, jthread thread, jint depth) {
    return real->NotifyFramePop(env, thread, depth + 1);
}

// Only a request that the VM could accept is lost, so that no result is wrong.
static jvmtiError lose_request(jvmtiEnv *env, jthread thread, jint depth, int one_in) {
    static atomic_int calls;
    jint state = 0;
    jmethodID method = NULL;
    jlocation location = -1;
    real->GetThreadState(env, thread, &state);
    if (state & JVMTI_THREAD_STATE_SUSPENDED) {
        real->GetFrameLocation(env, thread, depth, &method, &location);
    }
    // The count starts anywhere, or a JVM that makes few requests would lose none.
    return location >= 0 && (getpid() + ++calls) % one_in == 0
               ? JVMTI_ERROR_NONE
               : real->NotifyFramePop(env, thread, depth);
}

static jvmtiError lose_some_requests(jvmtiEnv *env, jthread thread, jint depth) {
    return lose_request(env, thread, depth, 100);
}

static jvmtiError lose_many_requests(jvmtiEnv *env, jthread thread, jint depth) {
    return lose_request(env, thread, depth, 10);
}

static jvmtiError refuse_some_events(jvmtiEnv *env, jvmtiEventMode mode, jvmtiEvent event,
                                     jthread thread, ...) {
    return event == JVMTI_EVENT_MONITOR_WAIT || event == JVMTI_EVENT_CLASS_LOAD
               ? JVMTI_ERROR_MUST_POSSESS_CAPABILITY
               : real->SetEventNotificationMode(env, mode, event, thread);
}

static jvmtiError accept_any_suspend(jvmtiEnv *env, jthread thread) {
    jvmtiError result = real->SuspendThread(env, thread);
    return result == JVMTI_ERROR_THREAD_SUSPENDED ? JVMTI_ERROR_NONE : result;
}

static jvmtiError ignore_disable(jvmtiEnv *env, jvmtiEventMode mode, jvmtiEvent event,
                                 jthread thread, ...) {
    return mode == JVMTI_DISABLE ? JVMTI_ERROR_NONE
                                 : real->SetEventNotificationMode(env, mode, event, thread);
}

static jvmtiError switch_exit_for_entry(jvmtiEnv *env, jvmtiEventMode mode, jvmtiEvent event,
                                        jthread thread, ...) {
    return real->SetEventNotificationMode(
        env, mode, event == JVMTI_EVENT_METHOD_ENTRY ? JVMTI_EVENT_METHOD_EXIT : event, thread);
}

static jvmtiError share_extension_callback(jvmtiEnv *env, jint event,
                                           jvmtiExtensionEvent callback) {
    static jvmtiExtensionEvent first;
    first = first == NULL ? callback : first;
    return real->SetExtensionEventCallback(env, event, first);
}

static jvmtiError repeat_first_stop(jvmtiEnv *env, jthread thread, jobject exception) {
    static jobject first;
    JNIEnv *jni = shim_jni();
    first = first == NULL ? (*jni)->NewGlobalRef(jni, exception) : first;
    return real->StopThread(env, thread, first);
}

static jvmtiError deny_stop(jvmtiEnv *env, jthread thread, jobject exception) {
    real->StopThread(env, thread, exception);
    return JVMTI_ERROR_INTERNAL;
}

static jvmtiError interrupt_with_stop(jvmtiEnv *env, jthread thread, jobject exception) {
    real->InterruptThread(env, thread);
    return real->StopThread(env, thread, exception);
}

// Events.

static void repeat_frame_pop(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                             jboolean by_exception) {
    controller.FramePop(env, jni, thread, method, by_exception);
    controller.FramePop(env, jni, thread, method, by_exception);
}

static void flip_exception_flag(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                                jboolean by_exception) {
    controller.FramePop(env, jni, thread, method, !by_exception);
}

static void repeat_breakpoint(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                              jlocation location) {
    controller.Breakpoint(env, jni, thread, method, location);
    controller.Breakpoint(env, jni, thread, method, location);
}

static void step_after_breakpoint(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                                  jlocation location) {
    controller.Breakpoint(env, jni, thread, method, location);
    controller.SingleStep(env, jni, thread, method, location);
}

static void step_outside(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                         jlocation location) {
    controller.SingleStep(env, jni, thread, method, location + UINT16_MAX);
}

static void drop_every_other_exit(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                                  jboolean by_exception, jvalue returned) {
    static atomic_uint exits;
    if (exits++ % 2 == 0) {
        controller.MethodExit(env, jni, thread, method, by_exception, returned);
    }
}

static void lose_exit_value(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                            jboolean by_exception, jvalue returned) {
    returned.l = NULL;
    controller.MethodExit(env, jni, thread, method, by_exception, returned);
}

// The heap.

static jvmtiError hide_fields(jvmtiEnv *env, jint filter, jclass type, jobject root,
                              const jvmtiHeapCallbacks *callbacks, const void *data) {
    jvmtiHeapCallbacks faulty = *callbacks;
    faulty.primitive_field_callback = NULL;
    return real->FollowReferences(env, filter, type, root, &faulty, data);
}

static jvmtiError repeat_walk(jvmtiEnv *env, jint filter, jclass type, jobject root,
                              const jvmtiHeapCallbacks *callbacks, const void *data) {
    real->FollowReferences(env, filter, type, root, callbacks, data);
    return real->FollowReferences(env, filter, type, root, callbacks, data);
}

static jvmtiError free_when_tagged(jvmtiEnv *env, jobject object, jlong tag) {
    controller.ObjectFree(env, tag);
    return real->SetTag(env, object, tag);
}

// The entry points of other agents. The VM calls each as soon as it has looked it up.

typedef jint start_function(JavaVM *vm, char *options, void *reserved);
typedef void unload_function(JavaVM *vm);

static void *replaced;

static void *replace(void *library, const char *name, const char *wanted, void *replacement) {
    void *found = dlsym(library, name);
    if (found == NULL || strcmp(name, wanted) != 0) {
        return found;
    }
    replaced = found;
    return replacement;
}

static jint start_and_succeed(JavaVM *vm, char *options, void *reserved) {
    ((start_function *)replaced)(vm, options, reserved);
    return JNI_OK;
}

static void *forgive_load(void *library, const char *name) {
    return replace(library, name, "Agent_OnLoad", (void *)start_and_succeed);
}

static jint start_or_exit(JavaVM *vm, char *options, void *reserved) {
    if (((start_function *)replaced)(vm, options, reserved) != JNI_OK) {
        _exit(EXIT_FAILURE);
    }
    return JNI_OK;
}

static void *exit_at_failed_attach(void *library, const char *name) {
    return replace(library, name, "Agent_OnAttach", (void *)start_or_exit);
}

static jint start_twice(JavaVM *vm, char *options, void *reserved) {
    ((start_function *)replaced)(vm, options, reserved);
    return ((start_function *)replaced)(vm, options, reserved);
}

static void *repeat_attach(void *library, const char *name) {
    return replace(library, name, "Agent_OnAttach", (void *)start_twice);
}

static void *prefer_plain_entry(void *library, const char *name) {
    return replace(library, name, "Agent_OnAttach_jvmtifuzzprobe",
                   dlsym(library, "Agent_OnAttach"));
}

static void *skip_unload(void *library, const char *name) {
    return replace(library, name, "Agent_OnUnload", NULL);
}

// One thread's MonitorWait events, which are held back until the VM is dead.
static struct {
    jvmtiEnv *env;
    jthread thread;
    atomic_int count;
} held;

static void hold_wait(jvmtiEnv *env, JNIEnv *jni, jthread thread, jobject, jlong) {
    if (held.count == 0) {
        held.env = env;
        held.thread = (*jni)->NewGlobalRef(jni, thread);
    }
    held.count++;
}

static void unload_and_deliver(JavaVM *vm) {
    ((unload_function *)replaced)(vm);
    for (int left = held.count; left > 0; left--) {
        controller.MonitorWait(held.env, shim_jni(), held.thread, NULL, 0);
    }
}

static void *deliver_at_unload(void *library, const char *name) {
    return replace(library, name, "Agent_OnUnload", (void *)unload_and_deliver);
}

const fault faults[] = {
    {"crash", .calls.GetFrameCount = crash},
    {"hang", .calls.GetFrameCount = HANG},
    {"stall", .calls.GetFrameCount = stall},
    {"starve", .calls.GetFrameCount = starve},
    {"refuse-count", .calls.GetFrameCount = REFUSE},
    {"cut-stack", .calls.GetStackTrace = cut_stack},
    {"shift-stack", .calls.GetStackTrace = shift_stack},
    {"locate-caller", .calls.GetFrameLocation = locate_caller},
    {"flip-suspended", .calls.GetThreadState = flip_suspended},
    {"add-blocked", .calls.GetThreadState = add_blocked},
    {"no-current-thread", .calls.GetCurrentThread = PRETEND},
    {"misread-local", .calls.GetLocalInt = misread_local},

    {"notify-caller", .calls.NotifyFramePop = notify_caller},
    {"ignore-requests", .calls.NotifyFramePop = PRETEND},
    {"lose-some-requests", .calls.NotifyFramePop = lose_some_requests},
    {"lose-many-requests", .calls.NotifyFramePop = lose_many_requests},
    {"refuse-some-events", .calls.SetEventNotificationMode = refuse_some_events},
    {"ignore-clear", .calls.ClearAllFramePops = PRETEND},
    {"ignore-pop", .calls.PopFrame = PRETEND},
    {"ignore-early-return", .calls.ForceEarlyReturnObject = PRETEND},
    {"ignore-suspension", .calls = {.SuspendThread = PRETEND, .ResumeThread = PRETEND}},
    {"ignore-resume", .calls.ResumeThread = PRETEND},
    {"accept-any-suspend", .calls.SuspendThread = accept_any_suspend},
    {"ignore-disable", .calls.SetEventNotificationMode = ignore_disable},
    {"switch-exit-for-entry", .calls.SetEventNotificationMode = switch_exit_for_entry},
    {"share-extension-callback", .calls.SetExtensionEventCallback = share_extension_callback},
    {"ignore-stop", .calls.StopThread = PRETEND},
    {"refuse-stop", .calls.StopThread = REFUSE},
    {"repeat-first-stop", .calls.StopThread = repeat_first_stop},
    {"deny-stop", .calls.StopThread = deny_stop},
    {"interrupt-with-stop", .calls.StopThread = interrupt_with_stop},
    {"ignore-dispose", .calls.DisposeEnvironment = PRETEND},
    {"ignore-raw-monitors", .calls = {.RawMonitorEnter = PRETEND, .RawMonitorExit = PRETEND}},

    {"drop-frame-pop", .events.FramePop = DROP},
    {"repeat-frame-pop", .events.FramePop = repeat_frame_pop},
    {"flip-exception-flag", .events.FramePop = flip_exception_flag},
    {"repeat-breakpoint", .events.Breakpoint = repeat_breakpoint},
    {"step-after-breakpoint", .events.Breakpoint = step_after_breakpoint},
    {"step-outside", .events.SingleStep = step_outside},
    {"drop-every-other-exit", .events.MethodExit = drop_every_other_exit},
    {"lose-exit-value", .events.MethodExit = lose_exit_value},
    {"drop-thread-end", .events = {.ThreadEnd = DROP, .VirtualThreadEnd = DROP}},

    {"drop-exception", .events.Exception = DROP},
    {"drop-object-free", .events.ObjectFree = DROP},
    {"drop-waited", .events.MonitorWaited = DROP},
    {"keep-breakpoint", .calls.ClearBreakpoint = PRETEND},
    {"ignore-redefinition", .calls.RedefineClasses = PRETEND},
    {"skip-max-locals", .calls.GetMaxLocals = PRETEND},
    {"hide-fields", .calls.FollowReferences = hide_fields},
    {"repeat-walk", .calls.FollowReferences = repeat_walk},
    {"ignore-tag", .calls.SetTag = PRETEND},
    {"free-when-tagged", .calls.SetTag = free_when_tagged},

    {"forgive-load", .lookup = forgive_load},
    {"exit-at-failed-attach", .lookup = exit_at_failed_attach},
    {"repeat-attach", .lookup = repeat_attach},
    {"prefer-plain-entry", .lookup = prefer_plain_entry},
    {"skip-unload", .lookup = skip_unload},
    {"delay-past-death", .events.MonitorWait = hold_wait, .lookup = deliver_at_unload},
    {.name = NULL},
};
