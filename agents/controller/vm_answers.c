// Queries about the VM itself. No output may hold the right answer before its call.
#include "agents/controller/answers.h"
#include "agents/controller/capabilities.h"
#include "agents/controller/java.h"
#include "agents/controller/operations.h"

#include <string.h>

static void ask_about_timers(actor *self) {
    jvmtiTimerInfo timer = {.kind = JVMTI_TIMER_TOTAL_CPU};
    jlong before = INT64_MAX;
    jlong after = 0;
    ASK(self, timer.kind, JVMTI_TIMER_ELAPSED, GetTimerInfo, &timer);
    JVMTI(GetTime, &before);
    ASK(self, after >= before, true, GetTime, &after);
    ASK(self, timer.kind != JVMTI_TIMER_ELAPSED, true, GetCurrentThreadCpuTimerInfo, &timer);
    before = INT64_MAX;
    after = -1;
    JVMTI(GetCurrentThreadCpuTime, &before);
    ASK(self, after >= before, true, GetCurrentThreadCpuTime, &after);
    if (agent.capabilities & CAN(CPU_TIME)) {
        timer.kind = JVMTI_TIMER_ELAPSED;
        after = -1;
        ASK(self, timer.kind != JVMTI_TIMER_ELAPSED, true, GetThreadCpuTimerInfo, &timer);
        ASK(self, after >= 0, true, GetThreadCpuTime, NULL, &after);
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
    jint version = 0;
    ASK(self, version & JVMTI_VERSION_MASK_INTERFACE_TYPE, JVMTI_VERSION_INTERFACE_JVMTI,
        GetVersionNumber, &version);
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
        ASK_RESULT(self, JVMTI_ERROR_NOT_MONITOR_OWNER, RawMonitorNotifyAll, monitor);
        ASK_RESULT(self, JVMTI_ERROR_NOT_MONITOR_OWNER, RawMonitorWait, monitor, 1);
        ASK(self, true, true, DestroyRawMonitor, monitor);
    }
}

static void ask_for_refusals(actor *self) {
    enum {
        NO_SUCH_FLAG = 1000
    };
    ASK_RESULT(self, JVMTI_ERROR_INVALID_MONITOR, DestroyRawMonitor, NULL);
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): it is to be refused
    jvmtiVerboseFlag flag = (jvmtiVerboseFlag)NO_SUCH_FLAG;
    ASK_RESULT(self, JVMTI_ERROR_ILLEGAL_ARGUMENT, SetVerboseFlag, flag, JNI_FALSE);
    jthread current = NULL;
    JVMTI(GetCurrentThread, &current);
    ASK_RESULT(self, JVMTI_ERROR_ILLEGAL_ARGUMENT, SetEventNotificationMode, JVMTI_DISABLE,
               JVMTI_EVENT_THREAD_START, current);
    if (capabilities_ready(CAN(SUSPEND) | CAN(VIRTUAL_THREADS))) {
        ASK_RESULT(self, JVMTI_ERROR_INVALID_THREAD, ResumeAllVirtualThreads, 1, &current);
    }
}

// Version 1.0 allows this function only while the agent loads.
static void ask_as_first_version(actor *self) {
    jvmtiEnv *env = NULL;
    if ((*agent.vm)->GetEnv(agent.vm, (void **)&env, JVMTI_VERSION_1_0) == JNI_OK) {
        self->answered = JVMTI_ERROR_NONE;
        record_answer(self, FUNCTION_AddToBootstrapClassLoaderSearch, ASPECT_REFUSAL,
                      (*env)->AddToBootstrapClassLoaderSearch(env, "/dev/null/none.jar"),
                      JVMTI_ERROR_WRONG_PHASE);
        (*env)->DisposeEnvironment(env);
    }
}

static void free_parameters(jvmtiParamInfo *parameters, jint count) {
    for (jint i = 0; i < count; i++) {
        freeing(parameters[i].name, 0);
    }
    freeing(parameters, 0);
}

static void ask_about_extensions(actor *self) {
    jint count = -1;
    jvmtiExtensionEventInfo *events = NULL;
    ASK(self, count >= 0, true, GetExtensionEvents, &count, &events);
    for (jint i = 0; i < count; i++) {
        freeing(events[i].id, freeing(events[i].short_description, 0));
        free_parameters(events[i].params, events[i].param_count);
    }
    freeing(events, 0);
    count = -1;
    jvmtiExtensionFunctionInfo *functions = NULL;
    ASK(self, count >= 0, true, GetExtensionFunctions, &count, &functions);
    for (jint i = 0; i < count; i++) {
        freeing(functions[i].id,
                freeing(functions[i].short_description, freeing(functions[i].errors, 0)));
        free_parameters(functions[i].params, functions[i].param_count);
    }
    freeing(functions, 0);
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

void op_describe_vm(actor *self, plan_step step) {
    record call = begin_with_locals(self, step);
    ask_about_timers(self);
    ask_about_properties(self);
    ask_about_constants(self);
    ask_about_raw_monitor(self);
    ask_about_environment(self);
    ask_for_refusals(self);
    ask_as_first_version(self);
    ask_about_extensions(self);
    end_with_locals(self, &call, JVMTI(SetVerboseFlag, JVMTI_VERBOSE_OTHER, JNI_FALSE), NULL);
}
