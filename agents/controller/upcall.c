// Java code that a callback runs.
#include "agents/controller/java.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"
#include "agents/controller/stack.h"

void op_upcall(actor *self, plan_step step) {
    enum {
        LOOKS_ONE_IN = 4
    };
    bool looks = self->index < MAX_WORKERS && self->upcalls++ % LOOKS_ONE_IN == 1;
    record call = call_step(self, step);
    self->marks |= MARK_IN_UPCALL;
    JNI(self->jni, CallStaticIntMethod, java.upcall, java.from_callback, looks ? ~self->index : 1);
    self->marks &= (uint16_t)~MARK_IN_UPCALL;
    self->interrupted_by_exception = JNI(self->jni, ExceptionCheck);
    call_end(self, &call, JVMTI_ERROR_NONE);
}

// Java frames above a callback are rare, and a controller seldom meets them.
JNIEXPORT void JNICALL Java_jvmtifuzz_Agent_inUpcall(JNIEnv *, jclass, jint worker) {
    if (is_worker_slot(worker)) {
        stack frames;
        stack_read(&agent.actors[worker], (uint8_t)worker, &frames);
    }
}
