// CompiledMethodLoad for a method that the agent makes hot.
#include "agents/controller/answers.h"
#include "agents/controller/java.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"
#include "agents/controller/timing.h"

static jmethodID hot_method;

static atomic_uint hot_method_loads;

static void JNICALL on_compiled_method(jvmtiEnv *env, jmethodID method) {
    (void)env;
    hot_method_loads += method == hot_method;
}

// Another step could keep the controller in the interpreter, or take the code away again.
static bool is_sure_to_compile(void) {
    const plan *of = agent.plan;
    return of->jvm.mode != MODE_INTERPRETER && (of->jvm.flags & bit(FLAG_BATCH)) &&
           of->script_count == 1 && of->scripts[0].step_count == 1 && of->pause_count == 0;
}

// Under -Xbatch the method has been compiled when these calls end. The event is queued and has no
// deadline, so one that never comes shows as a hang.
static void call_until_compiled(JNIEnv *jni) {
    enum {
        TEN_TIMES_ENOUGH = 100 * 1000
    };
    for (unsigned i = 0; i < TEN_TIMES_ENOUGH && hot_method_loads == 0; i++) {
        JNI(jni, CallStaticIntMethod, java.upcall, hot_method, 1);
        java_require(jni, "calling a method");
    }
    for (patience wait = patience_of(UINT64_MAX); hot_method_loads == 0 && patience_left(&wait);) {
    }
}

void op_compile(actor *self, plan_step step) {
    if (hot_method != NULL || !is_sure_to_compile()) {
        return;
    }
    hot_method = JNI(self->jni, GetStaticMethodID, java.upcall, "becomeHot", "(I)I");
    jvmtiEnv *env = NULL;
    (*agent.vm)->GetEnv(agent.vm, (void **)&env, JVMTI_VERSION_1_2);
    jvmtiEventCallbacks callbacks = {
        .CompiledMethodLoad = (jvmtiEventCompiledMethodLoad)(void (*)(void))on_compiled_method};
    record call = call_step(self, step);
    (*env)->AddCapabilities(env,
                            &(jvmtiCapabilities){.can_generate_compiled_method_load_events = 1});
    (*env)->SetEventCallbacks(env, &callbacks, sizeof callbacks);
    jvmtiError result =
        (*env)->SetEventNotificationMode(env, JVMTI_ENABLE, JVMTI_EVENT_COMPILED_METHOD_LOAD, NULL);
    if (result == JVMTI_ERROR_NONE) {
        call_until_compiled(self->jni);
        unsigned loads = hot_method_loads;
        self->answered = (*env)->GenerateEvents(env, JVMTI_EVENT_COMPILED_METHOD_LOAD);
        record_answer(self, FUNCTION_GenerateEvents, ASPECT_COMPILED, hot_method_loads > loads,
                      true);
    }
    (*env)->DisposeEnvironment(env);
    call_end(self, &call, result);
}
