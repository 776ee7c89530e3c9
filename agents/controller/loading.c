#include "agents/controller/loading.h"

#include "agents/controller/delivery.h"
#include "agents/controller/record.h"
#include "agents/controller/visits.h"

// NULL until the load behaviour is met.
static _Atomic(jclass) loader_class;

static jfieldID serial_field;

JNIEXPORT void JNICALL Java_jvmtifuzz_Load_bind(JNIEnv *jni, jclass, jclass loader) {
    serial_field = JNI(jni, GetFieldID, loader, "serial", "I");
    loader_class = JNI(jni, NewGlobalRef, loader);
}

static atomic_int last_serial;

JNIEXPORT jint JNICALL Java_jvmtifuzz_Load_newSerial(JNIEnv *, jclass) {
    return ++last_serial;
}

static void note_class(note_id note, uint32_t serial) {
    actor *self = visit_anonymously();
    if (self != NULL) {
        record_note(self, (record){.code = (uint8_t)note, .subject = THREAD_NONE, .value = serial});
        visit_end(self);
    }
}

JNIEXPORT void JNICALL Java_jvmtifuzz_Load_ran(JNIEnv *, jclass, jint serial) {
    note_class(NOTE_CLASS_RAN, (uint32_t)serial);
}

// 0 for any other loader.
static uint32_t serial_of_loader(JNIEnv *jni, jobject loader) {
    return loader != NULL && loader_class != NULL && JNI(jni, IsInstanceOf, loader, loader_class)
               ? (uint32_t)JNI(jni, GetIntField, loader, serial_field)
               : 0;
}

void JNICALL on_class_file_load(jvmtiEnv *, JNIEnv *jni, jclass redefined, jobject loader) {
    uint32_t serial = serial_of_loader(jni, loader);
    if (redefined != NULL) {
        handle_anonymous_event((record){.code = EVENT_CLASS_FILE_LOAD});
    } else if (serial != 0) {
        handle_own_event(jni, (record){.code = EVENT_CLASS_FILE_LOAD, .datum = serial});
    }
}

static uint32_t handle_class_event(JNIEnv *jni, jthread thread, jclass type, event_id code) {
    jobject loader = NULL;
    JVMTI(GetClassLoader, type, &loader);
    uint32_t serial = agent.in_program ? (uint32_t)++last_serial : serial_of_loader(jni, loader);
    if (serial != 0) {
        handle_event(jni, thread, NULL, (record){.code = (uint8_t)code, .datum = serial});
    }
    return serial;
}

void JNICALL on_class_load(jvmtiEnv *, JNIEnv *jni, jthread thread, jclass type) {
    handle_class_event(jni, thread, type, EVENT_CLASS_LOAD);
}

void JNICALL on_class_prepare(jvmtiEnv *, JNIEnv *jni, jthread thread, jclass type) {
    uint32_t serial = handle_class_event(jni, thread, type, EVENT_CLASS_PREPARE);
    jint status = 0;
    if (agent.in_program && JVMTI(GetClassStatus, type, &status) == JVMTI_ERROR_NONE &&
        (status & JVMTI_CLASS_STATUS_INITIALIZED)) {
        note_class(NOTE_CLASS_RAN, serial);
    }
    if (serial != 0) {
        note_class(NOTE_PREPARED, serial);
    }
}
