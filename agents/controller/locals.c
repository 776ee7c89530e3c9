// The locals of Hook.around, which calls the hook.
#include "agents/controller/answers.h"
#include "agents/controller/java.h"
#include "agents/controller/operations.h"
#include "agents/controller/workers.h"

enum {
    AROUND_DEPTH = 1,
    WORKER_SLOT = 1,
    LONG_SLOT = 2,
    FLOAT_SLOT = 4,
    DOUBLE_SLOT = 5,
};

static jobject worker_or_null(const actor *self, int more) {
    return more == 0 ? agent.threads[self->index].worker : NULL;
}

// The values are the program's plus `more`.
static void ask_for_locals(actor *self, aspect_id aspect, int more) {
    jlong whole = 0;
    jfloat single = 0;
    jdouble twice = 0;
    jobject worker = java.shared;
    ASK_FOR(self, aspect, whole == (7LL << 32) + more, true, GetLocalLong, NULL, AROUND_DEPTH,
            LONG_SLOT, &whole);
    ASK_FOR(self, aspect, single == 1.5F + (float)more, true, GetLocalFloat, NULL, AROUND_DEPTH,
            FLOAT_SLOT, &single);
    ASK_FOR(self, aspect, twice == 2.5 + more, true, GetLocalDouble, NULL, AROUND_DEPTH,
            DOUBLE_SLOT, &twice);
    ASK_FOR(self, aspect, JNI(self->jni, IsSameObject, worker, worker_or_null(self, more)), true,
            GetLocalObject, NULL, AROUND_DEPTH, WORKER_SLOT, &worker);
}

static void set_locals(actor *self, int more) {
    ASK(self, true, true, SetLocalLong, NULL, AROUND_DEPTH, LONG_SLOT, (7LL << 32) + more);
    ASK(self, true, true, SetLocalFloat, NULL, AROUND_DEPTH, FLOAT_SLOT, 1.5F + (float)more);
    ASK(self, true, true, SetLocalDouble, NULL, AROUND_DEPTH, DOUBLE_SLOT, 2.5 + more);
    ASK(self, true, true, SetLocalObject, NULL, AROUND_DEPTH, WORKER_SLOT,
        worker_or_null(self, more));
}

// Of a virtual thread, the VM may refuse any frame but the top one.
void op_swap_locals(actor *self, plan_step step) {
    if (self->event != EVENT_HOOK || is_virtual(step.thread) || agent.plan->wild) {
        return;
    }
    record call = begin_with_locals(self, step);
    ask_for_locals(self, ASPECT_WHOLE, 0);
    set_locals(self, 1);
    ask_for_locals(self, ASPECT_AFTER_SETTING, 1);
    set_locals(self, 0);
    ask_for_locals(self, ASPECT_AFTER_SETTING, 0);
    jobject receiver = NULL;
    ASK(self,
        receiver != NULL &&
            JNI(self->jni, IsInstanceOf, receiver, workers_class_of(BEHAVIOUR_HOOK)),
        true, GetLocalInstance, NULL, AROUND_DEPTH + 1, &receiver);
    end_with_locals(self, &call, JVMTI_ERROR_NONE, NULL);
}
