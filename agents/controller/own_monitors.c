// Queries of a worker about the monitors that its own scopes hold.
#include "agents/controller/answers.h"
#include "agents/controller/java.h"
#include "agents/controller/operations.h"
#include "agents/controller/workers.h"

typedef struct {
    jobject object;
    jint entries;
} held_monitor;

// Of a virtual thread's monitor, the VM need not name the owner.
static void ask_about_owner(actor *self, held_monitor held) {
    jvmtiMonitorUsage usage = {0};
    if (!is_virtual(self->index)) {
        ASK_FOR(self, ASPECT_OWNER,
                JNI(self->jni, IsSameObject, usage.owner, agent.threads[self->index].thread), true,
                GetObjectMonitorUsage, held.object, &usage);
        record_answer(self, FUNCTION_GetObjectMonitorUsage, ASPECT_ENTRIES,
                      (uint32_t)usage.entry_count, (uint32_t)held.entries);
        freeing((void *)usage.waiters, freeing((void *)usage.notify_waiters, 0));
    }
}

static uint32_t take_depths(const actor *self, jvmtiMonitorStackDepthInfo *owned, jint count,
                            jobject wanted) {
    uint32_t found = 0;
    for (jint i = 0; i < count; i++) {
        found += JNI(self->jni, IsSameObject, owned[i].monitor, wanted);
    }
    return freeing(owned, found);
}

static void ask_about_monitor(actor *self, held_monitor held) {
    jint count = 0;
    jobject *objects = NULL;
    ASK(self, take_count(self, objects, count, held.object), held.entries > 0, GetOwnedMonitorInfo,
        NULL, &count, &objects);
    count = 0;
    jvmtiMonitorStackDepthInfo *depths = NULL;
    ASK(self, take_depths(self, depths, count, held.object), held.entries > 0,
        GetOwnedMonitorStackDepthInfo, NULL, &count, &depths);
    if (held.entries > 0) {
        ask_about_owner(self, held);
    }
}

void op_count_monitors(actor *self, plan_step step) {
    if (self->event != EVENT_HOOK || agent.plan->wild) {
        return;
    }
    JNIEnv *jni = self->jni;
    wide_set program = worker_program(&agent.plan->workers[step.thread]);
    record call = begin_with_locals(self, step);
    ask_about_monitor(self, (held_monitor){JNI(jni, GetStaticObjectField, java.shared, java.lock),
                                           (jint)set_size(program & DOES(IN_LOCK))});
    ask_about_monitor(
        self, (held_monitor){JNI(jni, GetStaticObjectField, java.shared, java.monitor),
                             (jint)set_size(program & (DOES(IN_MONITOR) | DOES(IN_JNI_MONITOR)))});
    if (program & DOES(IN_SYNCHRONIZED)) {
        ask_about_monitor(self, (held_monitor){workers_class_of(BEHAVIOUR_IN_SYNCHRONIZED), 1});
    }
    end_with_locals(self, &call, JVMTI_ERROR_NONE, NULL);
}
