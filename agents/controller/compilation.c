// CompiledMethodLoad for a method that the agent makes hot.
#include "agents/controller/answers.h"
#include "agents/controller/capabilities.h"
#include "agents/controller/interpreter.h"
#include "agents/controller/java.h"
#include "agents/controller/operations.h"
#include "agents/controller/timing.h"

static _Atomic(jmethodID) hot_method;

static atomic_uint hot_method_loads;

// Set on the controller, for the first event of GenerateEvents.
static thread_local bool is_to_collect;

static atomic_uint invalid_methods;

// A collection must not unload the classes of the events that are still queued.
static void JNICALL on_compiled_method(jvmtiEnv *env, jmethodID method) {
    if (is_to_collect) {
        is_to_collect = false;
        (*env)->ForceGarbageCollection(env);
    }
    jint modifiers = 0;
    invalid_methods +=
        (*env)->GetMethodModifiers(env, method, &modifiers) == JVMTI_ERROR_INVALID_METHODID;
    hot_method_loads += method == hot_method;
}

JNIEXPORT jboolean JNICALL Java_jvmtifuzz_Compiled_isCallerCompiled(JNIEnv *, jclass) {
    return is_compiled_code(JAVA_CALLER());
}

// Another step could take the code away again.
static bool keeps_compiled_code(void) {
    const plan *of = agent.plan;
    return compiles_in_turn(&of->jvm) && of->script_count == 1 && of->scripts[0].step_count == 1 &&
           of->pause_count == 0;
}

// False where the user's flags keep it in the interpreter.
static bool call_until_compiled(JNIEnv *jni, jclass type) {
    enum {
        MOST_CALLS = 20 * 1000
    };
    bool is_compiled = false;
    for (unsigned i = 0; i < MOST_CALLS && !is_compiled; i++) {
        is_compiled = JNI(jni, CallStaticBooleanMethod, type, hot_method);
        java_require(jni, "calling a method");
    }
    return is_compiled;
}

void op_compile(actor *self, plan_step step) {
    if (!keeps_compiled_code()) {
        return;
    }
    interpreter_find(self);
    JNIEnv *jni = self->jni;
    record call = begin_with_locals(self, step);
    jclass type = java_call_static(jni, JNI(jni, FindClass, "jvmtifuzz/Compiled"), "defineFresh",
                                   "()Ljava/lang/Class;")
                      .l;
    hot_method = JNI(jni, GetStaticMethodID, type, "run", "()Z");
    hot_method_loads = 0;
    jvmtiEnv *env = environment_create();
    jvmtiEventCallbacks callbacks = {
        .CompiledMethodLoad = (jvmtiEventCompiledMethodLoad)(void (*)(void))on_compiled_method};
    (*env)->AddCapabilities(env,
                            &(jvmtiCapabilities){.can_generate_compiled_method_load_events = 1});
    (*env)->SetEventCallbacks(env, &callbacks, sizeof callbacks);
    jvmtiError result =
        (*env)->SetEventNotificationMode(env, JVMTI_ENABLE, JVMTI_EVENT_COMPILED_METHOD_LOAD, NULL);
    if (result == JVMTI_ERROR_NONE && call_until_compiled(jni, type)) {
        // The event is queued and has no deadline, so one that never comes shows as a hang.
        for (patience wait = patience_of(UINT64_MAX);
             hot_method_loads == 0 && patience_left(&wait);) {
        }
        unsigned loads = hot_method_loads;
        is_to_collect = true;
        self->answered = (*env)->GenerateEvents(env, JVMTI_EVENT_COMPILED_METHOD_LOAD);
        record_answer(self, FUNCTION_GenerateEvents, ASPECT_COMPILED,
                      hot_method_loads > loads && invalid_methods == 0, true);
    }
    (*env)->DisposeEnvironment(env);
    end_with_locals(self, &call, result, NULL);
}
