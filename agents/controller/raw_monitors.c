// The raw monitor that all actors share.
#include "agents/controller/operations.h"
#include "agents/controller/record.h"
#include "agents/controller/timing.h"

void op_raw_monitor(actor *self, plan_step step) {
    record call = call_step(self, step);
    jvmtiError result = JVMTI(RawMonitorEnter, agent.raw_monitor);
    if (result == JVMTI_ERROR_NONE) {
        record_note(self, (record){.code = NOTE_RAW_ENTERED, .subject = THREAD_NONE});
        result = JVMTI(RawMonitorEnter, agent.raw_monitor);
        dwell(step.value);
        result = result == JVMTI_ERROR_NONE ? JVMTI(RawMonitorExit, agent.raw_monitor) : result;
        record_note(self, (record){.code = NOTE_RAW_LEAVING, .subject = THREAD_NONE});
        result = result == JVMTI_ERROR_NONE ? JVMTI(RawMonitorExit, agent.raw_monitor) : result;
        call.extra_exit = JVMTI(RawMonitorExit, agent.raw_monitor);
    }
    call_end(self, &call, result);
}

// A wait gives the monitor up, and has it again on its return, also after an interrupt.
void op_raw_wait(actor *self, plan_step step) {
    record call = call_step(self, step);
    jvmtiError result = JVMTI(RawMonitorEnter, agent.raw_monitor);
    if (result == JVMTI_ERROR_NONE) {
        JVMTI(RawMonitorNotifyAll, agent.raw_monitor);
        jvmtiError waited = JVMTI(RawMonitorWait, agent.raw_monitor, 1);
        record_note(self, (record){.code = NOTE_RAW_ENTERED, .subject = THREAD_NONE});
        record_note(self, (record){.code = NOTE_RAW_LEAVING, .subject = THREAD_NONE});
        result = JVMTI(RawMonitorExit, agent.raw_monitor);
        result = result == JVMTI_ERROR_NONE ? waited : result;
    }
    call_end(self, &call, result);
}
