// Settings by which an agent gets between a program and its native code.
#include "agents/controller/answers.h"
#include "agents/controller/capabilities.h"
#include "agents/controller/java.h"
#include "agents/controller/operations.h"

#define PREFIX "wrapped_"

JNIEXPORT jint JNICALL Java_jvmtifuzz_Prefixed_probe(JNIEnv *, jclass) {
    return 1;
}

static jclass prefixed_class;

static jint links_anew(JNIEnv *jni) {
    JNI(jni, UnregisterNatives, prefixed_class);
    return java_call_static(jni, prefixed_class, "probe", "()I").i;
}

static void try_prefixes(actor *self) {
    char *prefixes[] = {PREFIX};
    ASK(self, links_anew(self->jni), true, SetNativeMethodPrefix, PREFIX);
    ASK_FOR(self, ASPECT_AFTER_SETTING, links_anew(self->jni), false, SetNativeMethodPrefix, NULL);
    ASK(self, links_anew(self->jni), true, SetNativeMethodPrefixes, 1, prefixes);
    JVMTI(SetNativeMethodPrefixes, 0, prefixes);
}

static atomic_uint redefinitions_seen;

static void JNICALL on_plain_class_file(jvmtiEnv *, JNIEnv *jni, jclass redefined) {
    redefinitions_seen += redefined != NULL && JNI(jni, IsSameObject, redefined, prefixed_class);
}

// An environment that cannot retransform sees no retransformation, and its prefix ends with it.
static void try_passing_environment(actor *self) {
    jvmtiEnv *env = environment_create();
    (*env)->AddCapabilities(env, &(jvmtiCapabilities){.can_set_native_method_prefix = 1});
    if (agent.capabilities & CAN(RETRANSFORM)) {
        jvmtiEventCallbacks callbacks = {
            .ClassFileLoadHook = (jvmtiEventClassFileLoadHook)(void (*)(void))on_plain_class_file};
        (*env)->SetEventCallbacks(env, &callbacks, sizeof callbacks);
        (*env)->SetEventNotificationMode(env, JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, NULL);
        ASK_FOR(self, ASPECT_OTHER_ENVIRONMENT, redefinitions_seen, 0, RetransformClasses, 1,
                &prefixed_class);
    }
    (*env)->SetNativeMethodPrefix(env, PREFIX);
    self->answered = (*env)->DisposeEnvironment(env);
    record_answer(self, FUNCTION_DisposeEnvironment, ASPECT_AFTER_SETTING, links_anew(self->jni),
                  false);
}

// Nothing else in the JVM calls GetObjectRefType.
static jobjectRefType JNICALL replaced_ref_type(JNIEnv *, jobject) {
    return JNIWeakGlobalRefType;
}

static void try_function_table(actor *self) {
    JNIEnv *jni = self->jni;
    jniNativeInterface *table = NULL;
    ASK(self, table != NULL && table->GetVersion == (*jni)->GetVersion, true, GetJNIFunctionTable,
        &table);
    if (table != NULL) {
        // It is changed in place, since this JVM's table may be longer than the header's.
        jobjectRefType(JNICALL * original)(JNIEnv *, jobject) = table->GetObjectRefType;
        table->GetObjectRefType = replaced_ref_type;
        ASK(self, JNI(jni, GetObjectRefType, java.shared), JNIWeakGlobalRefType,
            SetJNIFunctionTable, table);
        table->GetObjectRefType = original;
        JVMTI(SetJNIFunctionTable, table);
    }
    freeing(table, 0);
}

// One at a time, since the settings are the whole JVM's.
void op_intercept(actor *self, plan_step step) {
    static atomic_bool is_busy;
    if (!atomic_exchange(&is_busy, true)) {
        record call = begin_with_locals(self, step);
        prefixed_class =
            prefixed_class != NULL ? prefixed_class : java_class(self->jni, "Prefixed");
        try_prefixes(self);
        try_passing_environment(self);
        try_function_table(self);
        end_with_locals(self, &call, JVMTI_ERROR_NONE, NULL);
        is_busy = false;
    }
}
