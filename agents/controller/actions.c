#include "agents/controller/actions.h"

#include "agents/controller/act.h"
#include "agents/controller/delivery.h"
#include "agents/controller/methods.h"
#include "agents/controller/record.h"

static void note_action(jint worker, note_id note, jint action, jint datum) {
    if (is_worker_slot(worker) && may_flood(&agent.actors[worker])) {
        record_note(&agent.actors[worker], (record){.code = (uint8_t)note,
                                                    .subject = (uint8_t)worker,
                                                    .action = (uint8_t)action,
                                                    .method = method_find(act.methods[action]),
                                                    .datum = (uint32_t)datum});
    }
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Actions_begins(JNIEnv *, jclass, jint worker, jint action) {
    note_action(worker, NOTE_ACTION_BEGINS, action, 0);
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Actions_ends(JNIEnv *, jclass, jint worker, jint action,
                                                   jint datum) {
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

void JNICALL on_exception(jvmtiEnv *, JNIEnv *jni, jthread thread, jmethodID method, jlocation,
                          jobject exception, jmethodID handler) {
    handle_event(
        jni, thread, method,
        (record){.code = EVENT_EXCEPTION, .marks = marks_of_catch(jni, exception, handler)});
}

void JNICALL on_exception_catch(jvmtiEnv *, JNIEnv *jni, jthread thread, jmethodID method,
                                jlocation, jobject exception) {
    handle_event(
        jni, thread, method,
        (record){.code = EVENT_EXCEPTION_CATCH, .marks = marks_of_catch(jni, exception, method)});
}

static uint16_t marks_of_field(JNIEnv *jni, jclass holder) {
    return act.holder != NULL && JNI(jni, IsSameObject, holder, act.holder) ? 0 : MARK_STRANGE;
}

void JNICALL on_field_access(jvmtiEnv *, JNIEnv *jni, jthread thread, jmethodID method, jlocation,
                             jclass holder) {
    handle_event(jni, thread, method,
                 (record){.code = EVENT_FIELD_ACCESS, .marks = marks_of_field(jni, holder)});
}

void JNICALL on_field_modification(jvmtiEnv *, JNIEnv *jni, jthread thread, jmethodID method,
                                   jlocation, jclass holder, jobject, jfieldID, char type,
                                   jvalue value) {
    handle_event(jni, thread, method,
                 (record){.code = EVENT_FIELD_MODIFICATION,
                          .marks = marks_of_field(jni, holder),
                          .datum = datum_of(type, value)});
}
