#include "agents/controller/serve.h"

#include "agents/controller/aborts.h"
#include "agents/controller/snapshots.h"
#include "agents/controller/trial.h"
#include "agents/pause/pause.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

void channel_open(int memory, int socket) {
    agent.shared = mmap(NULL, sizeof *agent.shared, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    if (agent.shared == MAP_FAILED) {
        (void)fputs("This agent runs only in a JVM that jvmti-fuzz has started.\n", stderr);
        _exit(EXIT_FAILURE);
    }
    agent.memory = memory;
    agent.socket = socket;
    agent.plan = &agent.shared->plan;
}

// Tells the driver that its turn has come, and waits for the next plan. False if none will come.
static bool take_turns(void) {
    char byte = 0;
    bool has_plan = TEMP_FAILURE_RETRY(send(agent.socket, &byte, 1, MSG_NOSIGNAL)) == 1 &&
                    TEMP_FAILURE_RETRY(read(agent.socket, &byte, 1)) == 1;
    if (!has_plan && !agent.in_program) {
        _exit(EXIT_SUCCESS);
    }
    return has_plan && !agent.shared->is_exiting;
}

void serve(JNIEnv *jni) {
    // A test's shim may have replaced the JavaVM's functions, but leaves those of JNI alone.
    const void *in_libjvm = (const void *)(*jni)->GetVersion;
    Dl_info libjvm;
    dladdr(in_libjvm, &libjvm);
    (void)snprintf(agent.shared->libjvm, sizeof agent.shared->libjvm, "%s", libjvm.dli_fname);
    pause_init(&agent.shared->pauses, in_libjvm);
    pause_log_calls(&agent.shared->calls);
    snapshots_offer();
    if (agent.shared->agent_count > 0) {
        aborts_report(in_libjvm);
    }
    trial_prepare_jvm(jni);
    for (bool going = true; going && take_turns();) {
        const char *refusal = pause_arm();
        if (refusal != NULL) {
            (void)snprintf(agent.shared->no_pauses, sizeof agent.shared->no_pauses, "%s", refusal);
        }
        going = trial_run();
        if (going) {
            pause_disarm();
        }
    }
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Main_conduct(JNIEnv *jni, jclass) {
    serve(jni);
}
