// The native methods of the behaviours that need no operation of their own.
#include "agents/controller/delivery.h"
#include "agents/controller/java.h"

// The caller's exception, or a stop, stays pending and is thrown when these return.
JNIEXPORT jint JNICALL Java_jvmtifuzz_Native_relay(JNIEnv *jni, jclass type, jint value,
                                                   jboolean throwing) {
    static _Atomic(jmethodID) targets[2];
    if (targets[throwing] == NULL) {
        targets[throwing] =
            JNI(jni, GetStaticMethodID, type, throwing ? "calledThrows" : "called", "(I)I");
    }
    jint result = JNI(jni, CallStaticIntMethod, type, targets[throwing], value);
    return JNI(jni, ExceptionCheck) ? 0 : result;
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Pinned_relay(JNIEnv *jni, jclass type, jint value) {
    static _Atomic(jmethodID) target;
    if (target == NULL) {
        target = JNI(jni, GetStaticMethodID, type, "called", "(I)V");
    }
    JNI(jni, CallStaticVoidMethod, type, target, value);
    JNI(jni, ExceptionCheck); // -Xcheck:jni demands it before a callback's next call
}

static void call_lap(JNIEnv *jni, jobject behaviour, jobject worker) {
    JNI(jni, CallVoidMethod, behaviour, java.behaviour_lap, worker);
    JNI(jni, ExceptionCheck); // -Xcheck:jni demands it before the next call
}

JNIEXPORT void JNICALL Java_jvmtifuzz_InNative_relay(JNIEnv *jni, jclass, jobject behaviour,
                                                     jobject worker) {
    call_lap(jni, behaviour, worker);
}

JNIEXPORT void JNICALL Java_jvmtifuzz_InJniMonitor_hold(JNIEnv *jni, jclass, jobject monitor,
                                                        jobject behaviour, jobject worker) {
    JNI(jni, MonitorEnter, monitor);
    if (!JNI(jni, ExceptionCheck)) {
        call_lap(jni, behaviour, worker);
    }
    JNI(jni, MonitorExit, monitor);
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Elide_pass(JNIEnv *, jclass) {
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Hook_runSteps(JNIEnv *jni, jclass, jint worker) {
    if (is_worker_slot(worker)) {
        agent.actors[worker].jni = jni;
        steps_in_callback(&agent.actors[worker], EVENT_HOOK, 0);
    }
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Scenario_reject(JNIEnv *jni, jclass, jstring message) {
    agent.shared->failure_is_users = true;
    agent_fail("%s", JNI(jni, GetStringUTFChars, message, NULL));
}
