#include "agents/controller/queries.h"

#include "agents/controller/answers.h"
#include "agents/controller/java.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"
#include "agents/controller/stack.h"

#include <pthread.h>
#include <string.h>

enum {
    LISTED_FRAMES = 64
};

void op_get_state(actor *self, plan_step step) {
    record call = call_step(self, step);
    call_end(self, &call, JVMTI(GetThreadState, thread_of(step), (jint *)&call.state));
}

void op_get_stack(actor *self, plan_step step) {
    stack frames;
    stack_read(self, step.thread, &frames);
}

void op_get_frame_count(actor *self, plan_step step) {
    jint count = 0;
    record call = call_step(self, step);
    call_end(self, &call, JVMTI(GetFrameCount, thread_of(step), &count));
}

void op_get_location(actor *self, plan_step step) {
    jmethodID method = NULL;
    jlocation location = 0;
    record call = call_step(self, step);
    call_end(self, &call,
             JVMTI(GetFrameLocation, thread_of(step), (jint)step.value, &method, &location));
}

void op_get_stack_list(actor *self, plan_step step) {
    jthread threads[MAX_WORKERS];
    jint count = 0;
    for (uint8_t i = 0; i < THREAD_COUNT; i++) {
        if (step.thread == i || (step.thread == THREAD_ALL && i < agent.plan->worker_count &&
                                 agent.threads[i].thread != NULL)) {
            threads[count++] = agent.threads[i].thread;
        }
    }
    jvmtiStackInfo *stacks = NULL;
    record call = begin_with_locals(self, step);
    jvmtiError error = JVMTI(GetThreadListStackTraces, count, threads, LISTED_FRAMES, &stacks);
    end_with_locals(self, &call, error, stacks);
}

void op_get_info(actor *self, plan_step step) {
    jvmtiThreadInfo info = {0};
    record call = begin_with_locals(self, step);
    jvmtiError error = JVMTI(GetThreadInfo, thread_of(step), &info);
    end_with_locals(self, &call, error, info.name);
}

void op_get_owned_monitors(actor *self, plan_step step) {
    jvmtiMonitorStackDepthInfo *monitors = NULL;
    jint count = 0;
    record call = begin_with_locals(self, step);
    jvmtiError error = JVMTI(GetOwnedMonitorStackDepthInfo, thread_of(step), &count, &monitors);
    end_with_locals(self, &call, error, monitors);
}

void op_get_contended(actor *self, plan_step step) {
    jobject monitor = NULL;
    record call = begin_with_locals(self, step);
    end_with_locals(self, &call, JVMTI(GetCurrentContendedMonitor, thread_of(step), &monitor),
                    NULL);
}

void op_get_monitor_usage(actor *self, plan_step step) {
    jvmtiMonitorUsage usage = {0};
    record call = begin_with_locals(self, step);
    jobject monitor = JNI(self->jni, GetStaticObjectField, java.shared, java.monitor);
    jvmtiError error = JVMTI(GetObjectMonitorUsage, monitor, &usage);
    if (error == JVMTI_ERROR_NONE) {
        JVMTI(Deallocate, (uint8_t *)usage.notify_waiters);
    }
    end_with_locals(self, &call, error, usage.waiters);
}

void op_get_cpu_time(actor *self, plan_step step) {
    jlong nanoseconds = 0;
    record call = call_step(self, step);
    call_end(self, &call, JVMTI(GetThreadCpuTime, thread_of(step), &nanoseconds));
}

static jvmtiExtensionFunction get_carrier_thread;

static jvmtiExtensionFunction get_virtual_thread;

// The descriptions are small, and are read once in a JVM's life, so they are not freed.
static void find_extension_functions(void) {
    jint count = 0;
    jvmtiExtensionFunctionInfo *functions = NULL;
    JVMTI(GetExtensionFunctions, &count, &functions);
    for (jint i = 0; i < count; i++) {
        if (strcmp(functions[i].id, "com.sun.hotspot.functions.GetCarrierThread") == 0) {
            get_carrier_thread = functions[i].func;
        } else if (strcmp(functions[i].id, "com.sun.hotspot.functions.GetVirtualThread") == 0) {
            get_virtual_thread = functions[i].func;
        }
    }
}

static pthread_once_t extensions_found = PTHREAD_ONCE_INIT;

jthread mounted_on(jthread carrier) {
    pthread_once(&extensions_found, find_extension_functions);
    jthread mounted = NULL;
    return get_virtual_thread != NULL &&
                   get_virtual_thread(agent.jvmti, carrier, &mounted) == JVMTI_ERROR_NONE
               ? mounted
               : NULL;
}

void op_get_mounted(actor *self, plan_step step) {
    pthread_once(&extensions_found, find_extension_functions);
    jvmtiExtensionFunction ask = is_virtual(step.thread) ? get_carrier_thread : get_virtual_thread;
    if (ask != NULL) {
        jthread partner = NULL;
        record call = begin_with_locals(self, step);
        self->answered = ask(agent.jvmti, thread_of(step), &partner);
        if (is_virtual(step.thread) && step.thread == self->index && self->event == EVENT_HOOK) {
            record_answer(self, FUNCTION_GetExtensionFunctions, ASPECT_CARRIER, partner != NULL,
                          true);
        }
        end_with_locals(self, &call, self->answered, NULL);
    }
}

// Lists these groups and all below them, and frees the array.
// NOLINTNEXTLINE(misc-no-recursion): the scenario's groups are two or three deep
static jvmtiError list_groups(jthreadGroup *groups, jint count) {
    jvmtiError result = JVMTI_ERROR_NONE;
    for (jint i = 0; i < count && result == JVMTI_ERROR_NONE; i++) {
        jint thread_count = 0;
        jint child_count = 0;
        jthread *threads = NULL;
        jthreadGroup *children = NULL;
        result = JVMTI(GetThreadGroupChildren, groups[i], &thread_count, &threads, &child_count,
                       &children);
        if (result == JVMTI_ERROR_NONE) {
            JVMTI(Deallocate, (uint8_t *)threads);
            result = list_groups(children, child_count);
        }
    }
    JVMTI(Deallocate, (uint8_t *)groups);
    return result;
}

void op_get_threads(actor *self, plan_step step) {
    jint count = 0;
    jthreadGroup *groups = NULL;
    record call = begin_with_locals(self, step);
    jvmtiError result = JVMTI(GetTopThreadGroups, &count, &groups);
    end_with_locals(self, &call, result == JVMTI_ERROR_NONE ? list_groups(groups, count) : result,
                    NULL);
}
