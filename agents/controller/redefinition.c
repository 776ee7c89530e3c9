// Gives classes new versions, and asks about methods that may have had one since they were met.
#include "agents/controller/operations.h"
#include "agents/controller/record.h"
#include "agents/controller/workers.h"

#include <classfile_constants.h>
#include <string.h>

enum {
    MOST_CLASS_BYTES = 2048,
    FIRST_CONSTANT = 0x7E57, // stands for version 0, and is above every other
};

// NULL until the versioned behaviour is met.
static struct {
    jclass type;
    jint length;
    jbyte bytes[MOST_CLASS_BYTES];
    atomic_uint version; // the last that is in force
} redefined;

JNIEXPORT void JNICALL Java_jvmtifuzz_Versioned_bind(JNIEnv *jni, jclass, jclass target,
                                                     jbyteArray bytes) {
    redefined.type = JNI(jni, NewGlobalRef, target);
    redefined.length = JNI(jni, GetArrayLength, bytes);
    if (redefined.length > MOST_CLASS_BYTES) {
        agent_fail("the class to redefine has %d bytes", redefined.length);
    }
    JNI(jni, GetByteArrayRegion, bytes, 0, redefined.length, redefined.bytes);
}

// Only the first call after each redefinition is noted, or the worker's share of the trace would be
// gone before one ends.
JNIEXPORT void JNICALL Java_jvmtifuzz_Versioned_asking(JNIEnv *, jclass, jint worker) {
    if (is_worker_slot(worker)) {
        actor *self = &agent.actors[worker];
        uint32_t version = redefined.version;
        self->asks_version = version != self->redefinitions_met;
        self->redefinitions_met = version;
        if (self->asks_version) {
            record_note(self, (record){.code = NOTE_VERSION_ASKED, .subject = (uint8_t)worker});
        }
    }
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Versioned_ran(JNIEnv *, jclass, jint worker, jint version) {
    if (is_worker_slot(worker) && (agent.actors[worker].asks_version || version < 0)) {
        record_note(
            &agent.actors[worker],
            (record){.code = NOTE_VERSION_RAN,
                     .subject = (uint8_t)worker,
                     .value = version < 0 ? MIXED_VERSIONS : (uint64_t)version % FIRST_CONSTANT});
    }
}

// One at a time, so that versions come into force in their order. The record's value is the
// version.
void op_redefine(actor *self, plan_step step) {
    static const uint8_t constant[] = {JVM_OPC_sipush, FIRST_CONSTANT >> 8, FIRST_CONSTANT & 0xFF};
    static atomic_bool is_busy;
    if (redefined.type == NULL || redefined.version + 1 >= FIRST_CONSTANT ||
        atomic_exchange(&is_busy, true)) {
        return;
    }
    step.value = redefined.version + 1;
    uint8_t bytes[MOST_CLASS_BYTES];
    memcpy(bytes, redefined.bytes, sizeof bytes);
    for (uint8_t *at = NULL;
         (at = memmem(bytes, (size_t)redefined.length, constant, sizeof constant)) != NULL;) {
        at[1] = (uint8_t)(step.value >> 8);
        at[2] = (uint8_t)step.value;
    }
    record call = call_step(self, step);
    if (call_end(self, &call,
                 JVMTI(RedefineClasses, 1,
                       &(jvmtiClassDefinition){redefined.type, redefined.length, bytes}))) {
        redefined.version = step.value;
    }
    is_busy = false;
}

// Verifying a class may load others, and wait for a thread that is suspended as it loads one.
static void retransform(actor *self, plan_step step, jint count, const jclass *types) {
    self->marks |= MARK_MAY_BLOCK;
    step.thread = THREAD_NONE;
    record call = call_step(self, step);
    call_end(self, &call, JVMTI(RetransformClasses, count, types));
}

// Frames of the old versions run on, under the same method ids. The debuggee would lose its
// breakpoint.
void op_retransform(actor *self, plan_step step) {
    jclass types[BEHAVIOUR_COUNT];
    jint count = 0;
    for (unsigned id = 0; id < BEHAVIOUR_COUNT; id++) {
        if (id != BEHAVIOUR_DEBUGGEE &&
            (worker_program(&agent.plan->workers[step.thread]) & MEMBER(id))) {
            types[count++] = workers_class_of(id);
        }
    }
    if (count > 0) {
        retransform(self, step, count, types);
    }
}

void op_retransform_debuggee(actor *self, plan_step step) {
    jclass type = workers_class_of(BEHAVIOUR_DEBUGGEE);
    if (type != NULL) {
        retransform(self, step, 1, &type);
    }
}

static jvmtiError ask_about(const actor *self, jmethodID method) {
    jclass type = NULL;
    char *name = NULL;
    jvmtiError result = JVMTI(GetMethodDeclaringClass, method, &type);
    result = result == JVMTI_ERROR_NONE ? JVMTI(GetMethodName, method, &name, NULL, NULL) : result;
    JVMTI(Deallocate, (uint8_t *)name);
    JNI(self->jni, DeleteLocalRef, type);
    // The VM may drop an obsolete method once no frame runs it.
    return result == JVMTI_ERROR_INVALID_METHODID ? JVMTI_ERROR_NONE : result;
}

// An id is valid until its class is unloaded, which only that of library code or of a fresh loader
// may be.
void op_recall_methods(actor *self, plan_step step) {
    enum {
        KEPT_METHODS = 16
    };
    static _Atomic(jmethodID) kept[KEPT_METHODS];
    static atomic_uint count;
    if (worker_traits(&agent.plan->workers[step.thread]) & USES_LIBRARY) {
        return;
    }
    record call = call_step(self, step);
    jvmtiError result = JVMTI_ERROR_NONE;
    for (unsigned i = 0; i < KEPT_METHODS && kept[i] != NULL && result == JVMTI_ERROR_NONE; i++) {
        result = ask_about(self, kept[i]);
    }
    jvmtiFrameInfo top = {0};
    jint frames = 0;
    jboolean is_obsolete = JNI_FALSE;
    if (JVMTI(GetStackTrace, thread_of(step), 0, 1, &top, &frames) == JVMTI_ERROR_NONE &&
        frames > 0) {
        JVMTI(IsMethodObsolete, top.method, &is_obsolete);
    }
    // Obsolete methods are the ones worth keeping, once there is anything to ask about.
    if (frames > 0 && (is_obsolete || kept[0] == NULL)) {
        kept[count++ % KEPT_METHODS] = top.method;
    }
    call_end(self, &call, result);
}
