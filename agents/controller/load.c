// The controller's entry points as an agent.
#include "agents/controller/callbacks.h"
#include "agents/controller/capabilities.h"
#include "agents/controller/program.h"
#include "agents/controller/record.h"
#include "agents/controller/serve.h"
#include "agents/controller/timing.h"

static void join_process(JavaVM *vm) {
    if (agent.vm != NULL) {
        return;
    }
    agent.vm = vm;
    agent.actors[ACTOR_COORDINATOR] = (actor){.index = ACTOR_COORDINATOR, .event = NO_EVENT};
    if (!agent.in_program) {
        channel_open(CHANNEL_MEMORY_FD, CHANNEL_SOCKET_FD);
        timing_sharpen();
    }
}

static jint become_agent(JavaVM *vm) {
    join_process(vm);
    jvmtiEnv *env = NULL;
    if ((*vm)->GetEnv(vm, (void **)&env, JVMTI_VERSION_1_2) != JNI_OK) {
        agent_fail("this JVM has no JVMTI");
    }
    agent.jvmti = env;
    jint version = 0;
    JVMTI(GetVersionNumber, &version);
    agent.release = (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
    // Only one environment can suspend, and the program's own agents are yet to load.
    capabilities_take(agent.plan->jvm.capabilities & ~(agent.in_program ? CAN(SUSPEND) : 0));
    callbacks_install();
    agent_require(JVMTI(CreateRawMonitor, "shared", &agent.raw_monitor), "CreateRawMonitor");
    JVMTI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
    JVMTI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL);
    return JNI_OK;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *) {
    if (options != NULL && *options != '\0') {
        return program_join(vm, options) ? become_agent(vm) : JNI_OK;
    }
    jint result = become_agent(vm);
    record_note(&agent.actors[ACTOR_COORDINATOR],
                (record){.code = NOTE_LOADED, .subject = THREAD_NONE});
    return result;
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, char *, void *) {
    return become_agent(vm);
}

// Before a late attach the library is loaded for its native methods alone, and leaves JVMTI be.
JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *) {
    join_process(vm);
    return JNI_VERSION_1_8;
}

// It lingers, so that an event that comes too late has time to show.
JNIEXPORT void JNICALL Agent_OnUnload(JavaVM *) {
    enum {
        LINGERING = 300 * 1000
    };
    if (agent.shared == NULL) {
        return;
    }
    record_note(&agent.actors[ACTOR_COORDINATOR],
                (record){.code = NOTE_UNLOADED, .subject = THREAD_NONE});
    dwell(LINGERING);
}
