#include "agents/controller/native_threads.h"

#include "agents/controller/java.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"
#include "agents/controller/timing.h"

#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

pthread_t native_thread_start(void *(*run)(void *), void *argument) {
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, run, argument);
    if (failure != 0) {
        agent_fail("cannot start a thread: %s", strerror(failure));
    }
    return thread;
}

static jobject system_group;

void native_threads_hide(JNIEnv *jni) {
    jint count = 0;
    jthreadGroup *groups = NULL;
    agent_require(JVMTI(GetTopThreadGroups, &count, &groups), "GetTopThreadGroups");
    system_group = JNI(jni, NewGlobalRef, groups[0]);
    JVMTI(Deallocate, (uint8_t *)groups);
}

JNIEnv *native_thread_attach(const char *name) {
    JNIEnv *jni = NULL;
    JavaVMAttachArgs arguments = {
        .version = JNI_VERSION_1_8, .name = (char *)name, .group = system_group};
    if ((*agent.vm)->AttachCurrentThreadAsDaemon(agent.vm, (void **)&jni, &arguments) != JNI_OK) {
        agent_fail("cannot attach the thread '%s'", name);
    }
    return jni;
}

bool native_thread_await_exit(pid_t tid) {
    enum {
        LONGEST_EXIT = 100 * 1000 * 1000
    };
    patience wait = patience_of(LONGEST_EXIT);
    while (syscall(SYS_tgkill, getpid(), tid, 0) == 0) {
        if (!patience_left(&wait)) {
            return false;
        }
    }
    return true;
}

void semaphore_take(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0) {
    }
}

static void *visit_the_jvm(void *unused) {
    JNIEnv *jni = native_thread_attach("visitor");
    JNI(jni, CallStaticIntMethod, java.upcall, java.from_callback, 1);
    java_require(jni, "an attached thread's call");
    (*agent.vm)->DetachCurrentThread(agent.vm);
    return unused;
}

void op_attach_thread(actor *self, plan_step step) {
    record call = call_step(self, step);
    pthread_join(native_thread_start(visit_the_jvm, NULL), NULL);
    call_end(self, &call, JVMTI_ERROR_NONE);
}
