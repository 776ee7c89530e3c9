#include "agents/controller/actions.h"

#include "agents/controller/delivery.h"
#include "agents/controller/java.h"
#include "agents/controller/methods.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"

enum {
    FIELD_COUNT = ACTION_PASS_DOUBLE + 1 // each of these actions has a field of its type
};

// NULL until the act behaviour is met.
static struct {
    jclass holder;
    jobject sample;
    jobject thrown;
    jfieldID fields[FIELD_COUNT];
    jmethodID methods[ACTION_COUNT];
} act;

static atomic_bool watches_touched;

JNIEXPORT void JNICALL Java_jvmtifuzz_Act_bind(JNIEnv *jni, jclass type, jobject sample,
                                               jobject thrown) {
    static const char *const fields[FIELD_COUNT][2] = {
        {"aBoolean", "Z"}, {"aByte", "B"}, {"aChar", "C"},  {"aShort", "S"},
        {"aInt", "I"},     {"aLong", "J"}, {"aFloat", "F"}, {"aDouble", "D"}};
    act.holder = JNI(jni, NewGlobalRef, JNI(jni, GetObjectClass, sample));
    act.sample = JNI(jni, NewGlobalRef, sample);
    act.thrown = JNI(jni, NewGlobalRef, thrown);
    for (unsigned i = 0; i < FIELD_COUNT; i++) {
        act.fields[i] = JNI(jni, GetFieldID, act.holder, fields[i][0], fields[i][1]);
    }
    for (unsigned i = 0; i <= ACTION_CATCH; i++) {
        act.methods[i] =
            JNI(jni, GetStaticMethodID, type, action_row_of(i).method, action_row_of(i).descriptor);
    }
}

static void note_action(jint worker, note_id note, jint action, jint datum) {
    if (is_cast(worker) && may_flood(&agent.actors[worker])) {
        record_note(&agent.actors[worker], (record){.code = (uint8_t)note,
                                                    .subject = (uint8_t)worker,
                                                    .action = (uint8_t)action,
                                                    .method = method_find(act.methods[action]),
                                                    .datum = (uint32_t)datum});
    }
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Actions_begins(JNIEnv *jni, jclass type, jint worker,
                                                     jint action) {
    (void)jni, (void)type;
    note_action(worker, NOTE_ACTION_BEGINS, action, 0);
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Actions_ends(JNIEnv *jni, jclass type, jint worker,
                                                   jint action, jint datum) {
    (void)jni, (void)type;
    note_action(worker, NOTE_ACTION_ENDS, action, datum);
}

// Called through JNI, the library's native method cannot become an intrinsic.
JNIEXPORT void JNICALL Java_jvmtifuzz_Provoke_allocateInVm(JNIEnv *jni, jclass type) {
    static jclass arrays;
    static jmethodID new_array;
    if (arrays == NULL) {
        arrays = JNI(jni, NewGlobalRef, JNI(jni, FindClass, "java/lang/reflect/Array"));
        new_array = JNI(jni, GetStaticMethodID, arrays, "newArray",
                        "(Ljava/lang/Class;I)Ljava/lang/Object;");
    }
    JNI(jni, CallStaticObjectMethod, arrays, new_array, type, 1);
    JNI(jni, ExceptionCheck); // -Xcheck:jni demands it before a callback's next call
}

// The VM says nothing of an address that the method has already. None of these is ever called.
JNIEXPORT void JNICALL Java_jvmtifuzz_Provoke_bindSpare(JNIEnv *jni, jclass type) {
    static char addresses[1 << 16];
    static atomic_uint bindings;
    JNINativeMethod spare = {"spare", "()V", &addresses[bindings++ % sizeof addresses]};
    JNI(jni, RegisterNatives, type, &spare, 1);
}

uint32_t datum_of(char type, jvalue value) {
    switch (type) {
    case 'Z':
        return value.z;
    case 'B':
        return (uint32_t)(int)value.b;
    case 'C':
        return value.c;
    case 'S':
        return (uint32_t)value.s;
    case 'I':
        return (uint32_t)value.i;
    case 'J':
        return (uint32_t)(value.j >> 32);
    case 'F':
        return (uint32_t)(jint)value.f;
    case 'D':
        return (uint32_t)(jint)value.d;
    default:
        return 0;
    }
}

static uint16_t marks_of_catch(JNIEnv *jni, jobject exception, jmethodID handler) {
    return handler == act.methods[ACTION_CATCH] && JNI(jni, IsSameObject, exception, act.thrown)
               ? 0
               : MARK_STRANGE;
}

void JNICALL on_exception(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                          jlocation location, jobject exception, jmethodID handler) {
    (void)env, (void)location;
    handle_event(
        jni, thread, method,
        (record){.code = EVENT_EXCEPTION, .marks = marks_of_catch(jni, exception, handler)});
}

void JNICALL on_exception_catch(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                                jlocation location, jobject exception) {
    (void)env, (void)location;
    handle_event(
        jni, thread, method,
        (record){.code = EVENT_EXCEPTION_CATCH, .marks = marks_of_catch(jni, exception, method)});
}

static uint16_t marks_of_field(JNIEnv *jni, jclass holder) {
    return act.holder != NULL && JNI(jni, IsSameObject, holder, act.holder) ? 0 : MARK_STRANGE;
}

void JNICALL on_field_access(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                             jlocation location, jclass holder) {
    (void)env, (void)location;
    handle_event(jni, thread, method,
                 (record){.code = EVENT_FIELD_ACCESS, .marks = marks_of_field(jni, holder)});
}

void JNICALL on_field_modification(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                                   jlocation location, jclass holder, jobject object,
                                   jfieldID field, char type, jvalue value) {
    (void)env, (void)location, (void)object, (void)field;
    handle_event(jni, thread, method,
                 (record){.code = EVENT_FIELD_MODIFICATION,
                          .marks = marks_of_field(jni, holder),
                          .datum = datum_of(type, value)});
}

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

// One step at a time, so that all of the watches are in one state.
static void watch_step(actor *self, plan_step step) {
    static atomic_bool is_busy;
    if (act.holder != NULL && !atomic_exchange(&is_busy, true)) {
        watches_touched = true;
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

void watches_reset(void) {
    if (atomic_exchange(&watches_touched, false)) {
        switch_watches(false);
    }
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
