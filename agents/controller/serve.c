// The controller's tie to the driver: it takes plans from shared memory and interprets them. An
// exported reproducer has a file of its own in this one's place.
#include "agents/controller/load.h"
#include "agents/controller/operations.h"
#include "agents/controller/snapshots.h"
#include "agents/controller/trial.h"
#include "agents/pause/pause.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define AS_FUNCTION(ID, name, ...) op_##name,

static operation_function *const operation_functions[OP_COUNT] = {OPERATIONS(AS_FUNCTION)};

channel *channel_open(void) {
    channel *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, CHANNEL_MEMORY_FD, 0);
    if (shared == MAP_FAILED) {
        (void)fputs("This agent runs only in a JVM that jvmti-fuzz has started.\n", stderr);
        _exit(EXIT_FAILURE);
    }
    return shared;
}

void script_run(actor *self, uint32_t index) {
    const plan_script *script = &agent.plan->scripts[index];
    bool is_controller = script->kind == SCRIPT_CONTROLLER;
    if (is_controller && self->round == 0) {
        pause_set_controller(true);
        if (self->index == FIRST_CONTROLLER) {
            pause_rewatch();
        }
    }
    for (const plan_step *step = script->steps; step < script->steps + script->step_count; step++) {
        bool is_operation =
            is_controller && operation_rows[step->operation].family != FAMILY_TIMING;
        if (is_operation) {
            pause_operation_begins();
        }
        step_run(self, operation_functions[step->operation], *step);
        if (is_operation) {
            pause_operation_ends();
        }
    }
}

// Tells the driver that its turn has come, and waits for the next plan.
static void take_turns(void) {
    char byte = 0;
    if (TEMP_FAILURE_RETRY(write(CHANNEL_SOCKET_FD, &byte, 1)) != 1 ||
        TEMP_FAILURE_RETRY(read(CHANNEL_SOCKET_FD, &byte, 1)) != 1) {
        _exit(EXIT_SUCCESS);
    }
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Main_conduct(JNIEnv *jni, jclass type) {
    (void)type;
    // A test's shim may have replaced the JavaVM's functions, but leaves those of JNI alone.
    const void *in_libjvm = (const void *)(*jni)->GetVersion;
    Dl_info libjvm;
    dladdr(in_libjvm, &libjvm);
    (void)snprintf(agent.shared->libjvm, sizeof agent.shared->libjvm, "%s", libjvm.dli_fname);
    pause_init(&agent.shared->pauses, in_libjvm);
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
