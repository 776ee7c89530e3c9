// Queries about the VM itself, and about a thread of the agent's own.
#include "agents/controller/answers.h"
#include "agents/controller/java.h"
#include "agents/controller/native_threads.h"
#include "agents/controller/operations.h"

#include <string.h>

static void ask_about_timers(actor *self) {
    jvmtiTimerInfo timer = {.kind = JVMTI_TIMER_TOTAL_CPU};
    jlong before = 0;
    jlong after = 0;
    ASK(self, timer.kind, JVMTI_TIMER_ELAPSED, GetTimerInfo, &timer);
    JVMTI(GetTime, &before);
    ASK(self, after >= before, true, GetTime, &after);
    ASK(self, timer.kind != JVMTI_TIMER_ELAPSED, true, GetCurrentThreadCpuTimerInfo, &timer);
    JVMTI(GetCurrentThreadCpuTime, &before);
    ASK(self, after >= before, true, GetCurrentThreadCpuTime, &after);
    if (agent.capabilities & CAN(CPU_TIME)) {
        ASK(self, timer.kind != JVMTI_TIMER_ELAPSED, true, GetThreadCpuTimerInfo, &timer);
    }
}

static uint32_t take_names(char **names, jint count, const char *wanted) {
    uint32_t found = 0;
    for (jint i = 0; i < count; i++) {
        found += take_text(names[i], wanted);
    }
    return freeing((void *)names, found);
}

static void ask_about_properties(actor *self) {
    static const char name[] = "java.vm.version";
    JNIEnv *jni = self->jni;
    jstring value =
        java_call_static(jni, JNI(jni, FindClass, "java/lang/System"), "getProperty",
                         "(Ljava/lang/String;)Ljava/lang/String;", JNI(jni, NewStringUTF, name))
            .l;
    const char *right = JNI(jni, GetStringUTFChars, value, NULL);
    char *text = NULL;
    ASK(self, take_text(text, right), true, GetSystemProperty, name, &text);
    JNI(jni, ReleaseStringUTFChars, value, right);
    jint count = 0;
    char **names = NULL;
    ASK(self, take_names(names, count, name), 1, GetSystemProperties, &count, &names);
    ASK_RESULT(self, JVMTI_ERROR_WRONG_PHASE, SetSystemProperty, name, "");
    ASK_RESULT(self, JVMTI_ERROR_ILLEGAL_ARGUMENT, AddToBootstrapClassLoaderSearch,
               "/dev/null/none.jar");
    ASK_RESULT(self, JVMTI_ERROR_ILLEGAL_ARGUMENT, AddToSystemClassLoaderSearch,
               "/dev/null/none.jar");
}

static void ask_about_constants(actor *self) {
    jvmtiPhase phase = JVMTI_PHASE_DEAD;
    ASK(self, phase, JVMTI_PHASE_LIVE, GetPhase, &phase);
    ASK_FOR(self, ASPECT_VM_INIT, agent.vm_inits, agent.plan->jvm.load != LOAD_LATE, GetPhase,
            &phase);
    jvmtiJlocationFormat format = JVMTI_JLOCATION_OTHER;
    ASK(self, format, JVMTI_JLOCATION_JVMBCI, GetJLocationFormat, &format);
    char *name = NULL;
    ASK(self, take_text(name, "JVMTI_ERROR_OPAQUE_FRAME"), true, GetErrorName,
        JVMTI_ERROR_OPAQUE_FRAME, &name);
    jint processors = 0;
    ASK(self, processors > 0, true, GetAvailableProcessors, &processors);
    uint8_t *memory = NULL;
    ASK(self, freeing(memory, memory != NULL && memset(memory, 0, 64) == memory), true, Allocate,
        64, &memory);
}

static void ask_about_raw_monitor(actor *self) {
    jrawMonitorID monitor = NULL;
    ASK(self, monitor != NULL, true, CreateRawMonitor, "passing", &monitor);
    if (monitor != NULL) {
        ASK_RESULT(self, JVMTI_ERROR_NOT_MONITOR_OWNER, RawMonitorNotify, monitor);
        ASK(self, true, true, DestroyRawMonitor, monitor);
    }
}

// The controller never uses this capability, so another controller's step is all that can switch
// it.
static void ask_about_environment(actor *self) {
    static atomic_bool is_busy;
    if (atomic_exchange(&is_busy, true)) {
        return;
    }
    const jvmtiCapabilities spare = {.can_generate_compiled_method_load_events = 1};
    jvmtiCapabilities held = {0};
    JVMTI(AddCapabilities, &spare);
    ASK(self, held.can_generate_compiled_method_load_events, true, GetCapabilities, &held);
    ASK(self, true, true, RelinquishCapabilities, &spare);
    ASK_FOR(self, ASPECT_AFTER_SETTING, held.can_generate_compiled_method_load_events, false,
            GetCapabilities, &held);
    void *stored = NULL;
    ASK(self, true, true, SetEnvironmentLocalStorage, &held);
    ASK(self, stored == &held, true, GetEnvironmentLocalStorage, &stored);
    JVMTI(SetEnvironmentLocalStorage, NULL);
    is_busy = false;
}

// Each of these leaves its setting as it is. Returns the first result that is not NONE.
static jvmtiError renew_settings(actor *self) {
    jniNativeInterface *table = NULL;
    ASK(self, table != NULL && table->GetVersion == (*self->jni)->GetVersion, true,
        GetJNIFunctionTable, &table);
    jvmtiError result = table == NULL ? JVMTI_ERROR_NONE : JVMTI(SetJNIFunctionTable, table);
    freeing(table, 0);
    char *none = NULL;
    result = result == JVMTI_ERROR_NONE ? JVMTI(SetNativeMethodPrefix, NULL) : result;
    result = result == JVMTI_ERROR_NONE ? JVMTI(SetNativeMethodPrefixes, 0, &none) : result;
    return result == JVMTI_ERROR_NONE ? JVMTI(SetVerboseFlag, JVMTI_VERBOSE_OTHER, JNI_FALSE)
                                      : result;
}

void op_describe_vm(actor *self, plan_step step) {
    record call = begin_with_locals(self, step);
    ask_about_timers(self);
    ask_about_properties(self);
    ask_about_constants(self);
    ask_about_raw_monitor(self);
    ask_about_environment(self);
    end_with_locals(self, &call, renew_settings(self), NULL);
}

typedef struct {
    actor asker; // a copy of the controller, which waits meanwhile
    jthread thread;
    sem_t done;
} agent_thread;

static void JNICALL run_agent_thread(jvmtiEnv *env, JNIEnv *jni, void *argument) {
    (void)env;
    agent_thread *own = argument;
    actor *self = &own->asker;
    self->jni = jni;
    jthread current = NULL;
    ASK(self, JNI(jni, IsSameObject, current, own->thread), true, GetCurrentThread, &current);
    jint count = 0;
    jthread *threads = NULL;
    ASK(self, take_count(self, threads, count, own->thread), 1, GetAllThreads, &count, &threads);
    jvmtiThreadInfo info = {0};
    ASK(self, take_text(info.name, "agent") && info.is_daemon, true, GetThreadInfo, NULL, &info);
    jvmtiThreadGroupInfo group = {0};
    if (info.thread_group != NULL) {
        ASK(self, take_text(group.name, "main"), true, GetThreadGroupInfo, info.thread_group,
            &group);
    }
    sem_post(&own->done);
}

void op_agent_thread(actor *self, plan_step step) {
    JNIEnv *jni = self->jni;
    record call = begin_with_locals(self, step);
    jclass type = JNI(jni, FindClass, "java/lang/Thread");
    jobject thread =
        JNI(jni, NewObject, type, JNI(jni, GetMethodID, type, "<init>", "(Ljava/lang/String;)V"),
            JNI(jni, NewStringUTF, "agent"));
    java_require(jni, "creating a thread");
    agent_thread own = {.asker = *self, .thread = JNI(jni, NewGlobalRef, thread)};
    sem_init(&own.done, 0, 0);
    ASK(self, true, true, RunAgentThread, thread, run_agent_thread, &own,
        JVMTI_THREAD_NORM_PRIORITY);
    if (self->answered == JVMTI_ERROR_NONE) {
        semaphore_take(&own.done);
    }
    JNI(jni, DeleteGlobalRef, own.thread);
    end_with_locals(self, &call, JVMTI_ERROR_NONE, NULL);
}
