#include "agents/controller/act.h"

act_bindings act;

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

#define PASS_THROUGH(Type, value)                                                                  \
    (JNI(jni, Set##Type##Field, fields, field, value), JNI(jni, Get##Type##Field, fields, field))

JNIEXPORT jint JNICALL Java_jvmtifuzz_JniFields_pass(JNIEnv *jni, jclass, jobject fields,
                                                     jint action, jint value) {
    jfieldID field = act.fields[action];
    switch (action) {
    case ACTION_PASS_BOOLEAN:
        return PASS_THROUGH(Boolean, value >> 3 & 1);
    case ACTION_PASS_BYTE:
        return PASS_THROUGH(Byte, (jbyte)value);
    case ACTION_PASS_CHAR:
        return PASS_THROUGH(Char, (jchar)value);
    case ACTION_PASS_SHORT:
        return PASS_THROUGH(Short, (jshort)value);
    case ACTION_PASS_INT:
        return PASS_THROUGH(Int, value);
    case ACTION_PASS_LONG:
        return (jint)(PASS_THROUGH(Long, value * (INT64_C(1) << 32)) >> 32);
    case ACTION_PASS_FLOAT:
        return (jint)PASS_THROUGH(Float, (jfloat)value);
    default:
        return (jint)PASS_THROUGH(Double, value);
    }
}
