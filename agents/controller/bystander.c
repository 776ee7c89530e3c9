#include "agents/controller/bystander.h"

#include "agents/controller/java.h"
#include "agents/controller/native_threads.h"
#include "agents/controller/timing.h"

static struct {
    sem_t wanted;
    atomic_bool exists;
    atomic_bool busy;
    atomic_bool dismissed;
} bystander;

static void *run_bystander(void *unused) {
    JNIEnv *jni = native_thread_attach("bystander");
    for (semaphore_take(&bystander.wanted); !bystander.dismissed;
         semaphore_take(&bystander.wanted)) {
        jobject monitor = JNI(jni, GetStaticObjectField, java.shared, java.monitor);
        JNI(jni, MonitorEnter, monitor);
        JNI(jni, MonitorExit, monitor);
        JNI(jni, DeleteLocalRef, monitor);
        bystander.busy = false;
    }
    (*agent.vm)->DetachCurrentThread(agent.vm);
    return unused;
}

bool bystander_passes(uint64_t time) {
    if (atomic_exchange(&bystander.busy, true)) {
        return false;
    }
    if (!atomic_exchange(&bystander.exists, true)) {
        sem_init(&bystander.wanted, 0, 0);
        native_thread_start(run_bystander, NULL);
    }
    sem_post(&bystander.wanted);
    for (patience wait = patience_of(time); bystander.busy;) {
        if (!patience_left(&wait)) {
            return false;
        }
    }
    return true;
}

void bystander_dismiss(void) {
    bystander.dismissed = true;
    if (bystander.exists) {
        sem_post(&bystander.wanted);
    }
}
