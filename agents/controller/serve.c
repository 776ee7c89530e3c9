#include "agents/controller/serve.h"

#include "agents/controller/snapshots.h"
#include "agents/controller/trial.h"
#include "agents/pause/pause.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

channel *channel_open(void) {
    channel *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, CHANNEL_MEMORY_FD, 0);
    if (shared == MAP_FAILED) {
        (void)fputs("This agent runs only in a JVM that jvmti-fuzz has started.\n", stderr);
        _exit(EXIT_FAILURE);
    }
    return shared;
}

// Tells the driver that its turn has come, and waits for the next plan.
static void take_turns(void) {
    char byte = 0;
    if (TEMP_FAILURE_RETRY(write(CHANNEL_SOCKET_FD, &byte, 1)) != 1 ||
        TEMP_FAILURE_RETRY(read(CHANNEL_SOCKET_FD, &byte, 1)) != 1) {
        _exit(EXIT_SUCCESS);
    }
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Main_conduct(JNIEnv *jni, jclass) {
    // A test's shim may have replaced the JavaVM's functions, but leaves those of JNI alone.
    const void *in_libjvm = (const void *)(*jni)->GetVersion;
    Dl_info libjvm;
    dladdr(in_libjvm, &libjvm);
    (void)snprintf(agent.shared->libjvm, sizeof agent.shared->libjvm, "%s", libjvm.dli_fname);
    pause_init(&agent.shared->pauses, in_libjvm);
    pause_log_calls(&agent.shared->calls);
    snapshots_offer();
    trial_prepare_jvm(jni);
    for (bool going = true; going;) {
        take_turns();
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
