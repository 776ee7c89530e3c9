// A thread of the agent's own, and queries about it.
#include "agents/controller/answers.h"
#include "agents/controller/java.h"
#include "agents/controller/operations.h"

typedef struct {
    actor asker; // a copy of the controller, which waits meanwhile
    jthread thread;
    jthread creator;
    jrawMonitorID monitor;
    atomic_bool is_done;
} agent_thread;

static void ask_about_groups(actor *self, jthread member, jthreadGroup own) {
    jvmtiThreadGroupInfo group = {0};
    ASK(self, take_text(group.name, "main"), true, GetThreadGroupInfo, own, &group);
    jint thread_count = 0;
    jint group_count = 0;
    jthread *threads = NULL;
    jthreadGroup *groups = NULL;
    ASK(self, take_count(self, groups, group_count, group.parent), 1, GetTopThreadGroups,
        &group_count, &groups);
    group_count = 0;
    groups = NULL;
    ASK(self, freeing((void *)threads, take_count(self, groups, group_count, own)), 1,
        GetThreadGroupChildren, group.parent, &thread_count, &threads, &group_count, &groups);
    threads = NULL;
    groups = NULL;
    thread_count = 0;
    ASK(self, freeing((void *)groups, take_count(self, threads, thread_count, member)), 1,
        GetThreadGroupChildren, own, &thread_count, &threads, &group_count, &groups);
}

static void JNICALL run_agent_thread(jvmtiEnv *, JNIEnv *jni, void *argument) {
    agent_thread *own = argument;
    actor *self = &own->asker;
    self->jni = jni;
    jthread current = NULL;
    ASK(self, JNI(jni, IsSameObject, current, own->thread), true, GetCurrentThread, &current);
    jint count = 0;
    jthread *threads = NULL;
    ASK(self, take_count(self, threads, count, own->thread), 1, GetAllThreads, &count, &threads);
    jvmtiThreadInfo info = {0};
    ASK(self, take_text(info.name, "agent") && info.is_daemon, true, GetThreadInfo, NULL, &info);
    if (info.thread_group != NULL) {
        ask_about_groups(self, own->creator, info.thread_group);
    }
    record_answer(self, FUNCTION_RunAgentThread, ASPECT_WHOLE,
                  (uint32_t)java_call_static(jni, java.shared, "isListed", "()I").i, 0);
    jrawMonitorID monitor = own->monitor;
    JVMTI(RawMonitorEnter, monitor);
    own->is_done = true;
    if (self->round % 2 == 0) {
        JVMTI(RawMonitorNotify, monitor);
    } else {
        JVMTI(RawMonitorNotifyAll, monitor);
    }
    JVMTI(RawMonitorExit, monitor);
}

// The wait has no time-out, so a notification that is lost shows as a hang.
static void await_agent_thread(agent_thread *own) {
    JVMTI(RawMonitorEnter, own->monitor);
    while (!own->is_done) {
        JVMTI(RawMonitorWait, own->monitor, 0);
    }
    JVMTI(RawMonitorExit, own->monitor);
}

void op_agent_thread(actor *self, plan_step step) {
    JNIEnv *jni = self->jni;
    record call = begin_with_locals(self, step);
    jclass type = JNI(jni, FindClass, "java/lang/Thread");
    jobject thread =
        JNI(jni, NewObject, type, JNI(jni, GetMethodID, type, "<init>", "(Ljava/lang/String;)V"),
            JNI(jni, NewStringUTF, "agent"));
    java_require(jni, "creating a thread");
    // The thread is still leaving the monitor when its creator goes on, so that is never destroyed.
    static jrawMonitorID monitors[ACTOR_COUNT];
    if (monitors[self->index] == NULL) {
        JVMTI(CreateRawMonitor, "agent thread", &monitors[self->index]);
    }
    jthread creator = NULL;
    JVMTI(GetCurrentThread, &creator);
    agent_thread own = {.asker = *self,
                        .thread = JNI(jni, NewGlobalRef, thread),
                        .creator = JNI(jni, NewGlobalRef, creator),
                        .monitor = monitors[self->index]};
    ASK(self, true, true, RunAgentThread, thread, run_agent_thread, &own,
        JVMTI_THREAD_NORM_PRIORITY);
    if (self->answered == JVMTI_ERROR_NONE) {
        await_agent_thread(&own);
    }
    JNI(jni, DeleteGlobalRef, own.thread);
    JNI(jni, DeleteGlobalRef, own.creator);
    end_with_locals(self, &call, JVMTI_ERROR_NONE, NULL);
}
