// Settings by which an agent gets between a program and its native code.
#include "agents/controller/answers.h"
#include "agents/controller/java.h"
#include "agents/controller/operations.h"

#define PREFIX "wrapped_"

JNIEXPORT jint JNICALL Java_jvmtifuzz_Prefixed_probe(JNIEnv *jni, jclass type) {
    (void)jni, (void)type;
    return 1;
}

static jint links_anew(JNIEnv *jni, jclass type) {
    JNI(jni, UnregisterNatives, type);
    return java_call_static(jni, type, "probe", "()I").i;
}

static void try_prefixes(actor *self) {
    jclass type = JNI(self->jni, FindClass, "jvmtifuzz/Prefixed");
    java_require(self->jni, "finding Prefixed");
    char *prefixes[] = {PREFIX};
    ASK(self, links_anew(self->jni, type), true, SetNativeMethodPrefix, PREFIX);
    ASK_FOR(self, ASPECT_AFTER_SETTING, links_anew(self->jni, type), false, SetNativeMethodPrefix,
            NULL);
    ASK(self, links_anew(self->jni, type), true, SetNativeMethodPrefixes, 1, prefixes);
    JVMTI(SetNativeMethodPrefixes, 0, prefixes);
}

// Nothing else in the JVM calls GetObjectRefType.
static jobjectRefType JNICALL replaced_ref_type(JNIEnv *jni, jobject object) {
    (void)jni, (void)object;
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
        ASK(self, JNI(jni, GetObjectRefType, java.stage), JNIWeakGlobalRefType, SetJNIFunctionTable,
            table);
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
        try_prefixes(self);
        try_function_table(self);
        end_with_locals(self, &call, JVMTI_ERROR_NONE, NULL);
        is_busy = false;
    }
}
