// Watches on the act behaviour's fields.
#include "agents/controller/act.h"
#include "agents/controller/cleanup.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"

// Returns the first result that is not NONE.
static jvmtiError switch_watches(bool on) {
    jvmtiError result = JVMTI_ERROR_NONE;
    for (unsigned i = 0; i < FIELD_COUNT; i++) {
        jvmtiError read = on ? JVMTI(SetFieldAccessWatch, act.holder, act.fields[i])
                             : JVMTI(ClearFieldAccessWatch, act.holder, act.fields[i]);
        jvmtiError write = on ? JVMTI(SetFieldModificationWatch, act.holder, act.fields[i])
                              : JVMTI(ClearFieldModificationWatch, act.holder, act.fields[i]);
        result = result != JVMTI_ERROR_NONE ? result : read != JVMTI_ERROR_NONE ? read : write;
    }
    return result;
}

static void clear_watches(actor *) {
    switch_watches(false);
}

// One step at a time, so that all of the watches are in one state.
static void watch_step(actor *self, plan_step step) {
    static atomic_bool is_busy;
    if (act.holder != NULL && !atomic_exchange(&is_busy, true)) {
        cleanup_add(clear_watches);
        record call = call_step(self, step);
        call_end(self, &call, switch_watches(step.operation == OP_SET_WATCH));
        is_busy = false;
    }
}

void op_set_watch(actor *self, plan_step step) {
    watch_step(self, step);
}

void op_clear_watch(actor *self, plan_step step) {
    watch_step(self, step);
}

// Its events are not those of the code around the callback.
void op_touch_field(actor *self, plan_step step) {
    if (act.holder != NULL) {
        record call = call_step(self, step);
        self->marks |= MARK_IN_UPCALL;
        jint value = JNI(self->jni, GetIntField, act.sample, act.fields[ACTION_PASS_INT]);
        JNI(self->jni, SetIntField, act.sample, act.fields[ACTION_PASS_INT], ~value);
        self->marks &= (uint16_t)~MARK_IN_UPCALL;
        call_end(self, &call, JVMTI_ERROR_NONE);
    }
}
