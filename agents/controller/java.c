#include "agents/controller/java.h"

#include <stdio.h>
#include <string.h>

java_bindings java;

void java_require(JNIEnv *jni, const char *what) {
    if (JNI(jni, ExceptionCheck)) {
        JNI(jni, ExceptionDescribe);
        agent_fail("%s threw an exception", what);
    }
}

jclass java_class(JNIEnv *jni, const char *name) {
    char qualified[MAX_METHOD_NAME];
    (void)snprintf(qualified, sizeof qualified, "jvmtifuzz/%s", name);
    jclass found = JNI(jni, FindClass, qualified);
    java_require(jni, qualified);
    return JNI(jni, NewGlobalRef, found);
}

void java_bind(JNIEnv *jni) {
    java.thread_id = JNI(jni, GetFieldID, JNI(jni, FindClass, "java/lang/Thread"), "tid", "J");
    if (agent.in_program) {
        java.box = JNI(jni, NewGlobalRef, JNI(jni, FindClass, "java/lang/Object"));
        return;
    }
    java.shared = java_class(jni, "Shared");
    java.worker = java_class(jni, "Worker");
    java.behaviour = java_class(jni, "Behaviour");
    java.upcall = java_class(jni, "Upcall");
    if ((agent.plan->jvm.capabilities | agent.plan->jvm.late_capabilities) & CAN(TAGS)) {
        java.box = java_class(jni, "Scalar$Box");
    }
    java.thread = JNI(jni, GetFieldID, java.worker, "thread", "Ljava/lang/Thread;");
    java.lap = JNI(jni, GetFieldID, java.worker, "lap", "I");
    java.entries = JNI(jni, GetFieldID, java.worker, "entries", "I");
    java.popped = JNI(jni, GetFieldID, java.worker, "popped", "Z");
    java.forced = JNI(jni, GetFieldID, java.worker, "forced", "Ljava/lang/Object;");
    java.monitor = JNI(jni, GetStaticFieldID, java.shared, "monitor", "Ljava/lang/Object;");
    java.lock = JNI(jni, GetStaticFieldID, java.shared, "lock", "Ljava/lang/Object;");
    java.behaviour_lap = JNI(jni, GetMethodID, java.behaviour, "lap", "(Ljvmtifuzz/Worker;)V");
    java.start = JNI(jni, GetMethodID, java.worker, "start", "()V");
    java.new_worker = JNI(jni, GetMethodID, java.worker, "<init>", "(IZ[Ljvmtifuzz/Behaviour;II)V");
    java.join = JNI(jni, GetMethodID, java.worker, "join", "(Z)Z");
    java.from_callback = JNI(jni, GetStaticMethodID, java.upcall, "fromCallback", "(I)I");
    jfieldID stops = JNI(jni, GetStaticFieldID, java.shared, "stops", "[Ljvmtifuzz/Stop;");
    java_require(jni, "binding the scenario");
    java.stops = JNI(jni, NewGlobalRef, JNI(jni, GetStaticObjectField, java.shared, stops));
}

#define CALL(Type)                                                                                 \
    (is_static ? JNI(jni, CallStatic##Type##MethodV, receiver, method, arguments)                  \
               : JNI(jni, Call##Type##MethodV, receiver, method, arguments))

static jvalue call(JNIEnv *jni, jobject receiver, bool is_static, const char *name,
                   const char *descriptor, va_list arguments) {
    jmethodID method =
        is_static ? JNI(jni, GetStaticMethodID, receiver, name, descriptor)
                  : JNI(jni, GetMethodID, JNI(jni, GetObjectClass, receiver), name, descriptor);
    java_require(jni, name);
    jvalue result = {0};
    switch (strchr(descriptor, ')')[1]) {
    case 'V':
        CALL(Void);
        break;
    case 'Z':
        result.z = CALL(Boolean);
        break;
    case 'I':
        result.i = CALL(Int);
        break;
    default:
        result.l = CALL(Object);
    }
    java_require(jni, name);
    return result;
}

jvalue java_call(JNIEnv *jni, jobject object, const char *name, const char *descriptor, ...) {
    va_list arguments;
    va_start(arguments, descriptor);
    jvalue result = call(jni, object, false, name, descriptor, arguments);
    va_end(arguments);
    return result;
}

jvalue java_call_static(JNIEnv *jni, jclass type, const char *name, const char *descriptor, ...) {
    va_list arguments;
    va_start(arguments, descriptor);
    jvalue result = call(jni, type, true, name, descriptor, arguments);
    va_end(arguments);
    return result;
}

uint32_t lap_of(const actor *self, uint8_t thread) {
    jobject worker = agent.threads[thread].worker;
    if (worker == NULL) {
        return 0;
    }
    // JNI reads even a volatile field with a plain load.
    atomic_thread_fence(memory_order_seq_cst);
    jint lap = JNI(self->jni, GetIntField, worker, java.lap);
    atomic_thread_fence(memory_order_acquire);
    return (uint32_t)lap;
}
