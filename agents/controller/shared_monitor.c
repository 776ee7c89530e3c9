#include "agents/controller/shared_monitor.h"

#include "agents/controller/java.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"

// A worker that has suspended itself inside the monitor would wait for the controller, and it for
// that worker.
bool monitor_may_be_entered(void) {
    return !agent.plan->wild && !plan_uses_in_callback(agent.plan, OP_SUSPEND);
}

void monitor_enter(actor *self) {
    self->monitor = JNI(self->jni, GetStaticObjectField, java.shared, java.monitor);
    JNI(self->jni, MonitorEnter, self->monitor);
}

void monitor_exit(actor *self) {
    if (self->monitor != NULL) {
        JNI(self->jni, MonitorExit, self->monitor);
        JNI(self->jni, DeleteLocalRef, self->monitor);
        self->monitor = NULL;
    }
}

void op_enter_monitor(actor *self, plan_step step) {
    if (monitor_may_be_entered()) {
        record call = call_step(self, step);
        monitor_enter(self);
        call_end(self, &call, JVMTI_ERROR_NONE);
    }
}

void op_exit_monitor(actor *self, plan_step step) {
    if (self->monitor != NULL) {
        record call = call_step(self, step);
        monitor_exit(self);
        call_end(self, &call, JVMTI_ERROR_NONE);
    }
}
