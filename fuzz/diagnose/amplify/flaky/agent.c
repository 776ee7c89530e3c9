// The JVMTI calls of Jvmti.java. The options choose the capabilities: "pop", "step" or neither.
#include <jvmti.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

static jvmtiEnv *jvmti;
static _Atomic(jmethodID) awaited_method;
static atomic_int frame_pops;

static void JNICALL count_frame_pop(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                                    jboolean by_exception) {
    (void)env, (void)jni, (void)thread, (void)by_exception;
    frame_pops += method == awaited_method;
}

static void JNICALL ignore_entry(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method) {
    (void)env, (void)jni, (void)thread, (void)method;
}

static void JNICALL ignore_step(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                                jlocation location) {
    (void)env, (void)jni, (void)thread, (void)method, (void)location;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    (void)reserved;
    bool pops = options != NULL && strcmp(options, "pop") == 0;
    jvmtiCapabilities capabilities = {
        .can_suspend = 1,
        .can_generate_frame_pop_events = pops,
        .can_generate_method_entry_events = pops,
        .can_generate_single_step_events = options != NULL && strcmp(options, "step") == 0,
        .can_support_virtual_threads = !pops,
    };
    jvmtiEventCallbacks callbacks = {
        .FramePop = count_frame_pop, .MethodEntry = ignore_entry, .SingleStep = ignore_step};
    bool ready =
        (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) == JNI_OK &&
        (*jvmti)->AddCapabilities(jvmti, &capabilities) == JVMTI_ERROR_NONE &&
        (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) == JVMTI_ERROR_NONE;
    return ready ? JNI_OK : JNI_ERR;
}

#define NATIVE(type, name, ...)                                                                    \
    JNIEXPORT type JNICALL Java_Jvmti_##name(JNIEnv *jni __attribute__((unused)),                  \
                                             jclass owner __attribute__((unused)), ##__VA_ARGS__)

NATIVE(jboolean, suspend, jthread thread) {
    return (*jvmti)->SuspendThread(jvmti, thread) == JVMTI_ERROR_NONE;
}

NATIVE(jboolean, resume, jthread thread) {
    return (*jvmti)->ResumeThread(jvmti, thread) == JVMTI_ERROR_NONE;
}

NATIVE(jboolean, isSuspended, jthread thread) {
    jint state = 0;
    (*jvmti)->GetThreadState(jvmti, thread, &state);
    return (state & JVMTI_THREAD_STATE_SUSPENDED) != 0;
}

NATIVE(void, setEvent, jthread thread, jint event, jboolean on) {
    (*jvmti)->SetEventNotificationMode(jvmti, on ? JVMTI_ENABLE : JVMTI_DISABLE, event, thread);
}

NATIVE(jboolean, notifyFramePop, jthread thread, jstring wanted) {
    jmethodID method = NULL;
    char *name = NULL;
    if ((*jvmti)->GetFrameLocation(jvmti, thread, 0, &method, &(jlocation){0}) !=
            JVMTI_ERROR_NONE ||
        (*jvmti)->GetMethodName(jvmti, method, &name, NULL, NULL) != JVMTI_ERROR_NONE) {
        return false;
    }
    const char *wanted_name = (*jni)->GetStringUTFChars(jni, wanted, NULL);
    bool is_wanted = strcmp(name, wanted_name) == 0;
    (*jni)->ReleaseStringUTFChars(jni, wanted, wanted_name);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    awaited_method = method;
    return is_wanted && (*jvmti)->NotifyFramePop(jvmti, thread, 0) == JVMTI_ERROR_NONE;
}

NATIVE(jint, framePops) {
    return frame_pops;
}
