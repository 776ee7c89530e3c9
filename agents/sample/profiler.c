// A small profiler, for the tests of --agent. Its option plants a fault: use-after-free, deadlock
// or unload. Without one it is correct.
#include <jvmti.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    unsigned *counts;
} profile;

static jvmtiEnv *jvmti;
static char fault[32];
static pthread_mutex_t profile_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t totals_lock = PTHREAD_MUTEX_INITIALIZER;
static profile *volatile current;
static unsigned total;

static bool has(const char *name) {
    return strcmp(fault, name) == 0;
}

[[gnu::noinline]] static profile *profile_new(void) {
    profile *self = malloc(sizeof *self);
    self->counts = calloc(1, sizeof *self->counts);
    return self;
}

[[gnu::noinline]] static void profile_free(profile *self) {
    free(self->counts);
    free(self);
}

[[gnu::noinline]] static void profile_count(const profile *self) {
    ++*self->counts;
}

[[gnu::noinline]] static void JNICALL on_sample(jvmtiEnv *, JNIEnv *, jthread, jobject) {
    pthread_mutex_lock(&profile_lock);
    const profile *taken = current;
    if (has("use-after-free")) {
        pthread_mutex_unlock(&profile_lock);
    }
    if (taken != NULL) {
        profile_count(taken);
    }
    if (!has("use-after-free")) {
        pthread_mutex_unlock(&profile_lock);
    }
}

static void JNICALL on_thread_start(jvmtiEnv *, JNIEnv *, jthread) {
    pthread_mutex_lock(&profile_lock);
    pthread_mutex_lock(&totals_lock);
    total++;
    pthread_mutex_unlock(&totals_lock);
    pthread_mutex_unlock(&profile_lock);
}

// Each thread's end begins a new profile.
static void JNICALL on_thread_end(jvmtiEnv *, JNIEnv *, jthread) {
    pthread_mutex_lock(has("deadlock") ? &totals_lock : &profile_lock);
    pthread_mutex_lock(has("deadlock") ? &profile_lock : &totals_lock);
    if (current != NULL) {
        profile *finished = current;
        total += *finished->counts;
        current = profile_new();
        profile_free(finished);
    }
    pthread_mutex_unlock(&totals_lock);
    pthread_mutex_unlock(&profile_lock);
}

static void JNICALL on_wait(jvmtiEnv *env, JNIEnv *jni, jthread thread, jobject monitor, jlong) {
    on_sample(env, jni, thread, monitor);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *) {
    if (jvmti != NULL) {
        return JNI_OK;
    }
    if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK) {
        return JNI_ERR;
    }
    (void)snprintf(fault, sizeof fault, "%s", options == NULL ? "" : options);
    current = profile_new();
    (*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_generate_monitor_events = 1});
    jvmtiEventCallbacks callbacks = {.ThreadStart = on_thread_start,
                                     .ThreadEnd = on_thread_end,
                                     .MonitorWait = on_wait,
                                     .MonitorContendedEnter = on_sample};
    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    static const jvmtiEvent events[] = {JVMTI_EVENT_THREAD_START, JVMTI_EVENT_THREAD_END,
                                        JVMTI_EVENT_MONITOR_WAIT,
                                        JVMTI_EVENT_MONITOR_CONTENDED_ENTER};
    for (size_t i = 0; i < sizeof events / sizeof *events; i++) {
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, events[i], NULL);
    }
    return JNI_OK;
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, char *options, void *reserved) {
    return Agent_OnLoad(vm, options, reserved);
}

// A callback may still be under way.
JNIEXPORT void JNICALL Agent_OnUnload(JavaVM *) {
    if (!has("unload")) {
        pthread_mutex_lock(&profile_lock);
    }
    profile *last = current;
    current = NULL;
    if (last != NULL) {
        profile_free(last);
    }
    if (!has("unload")) {
        pthread_mutex_unlock(&profile_lock);
    }
}
