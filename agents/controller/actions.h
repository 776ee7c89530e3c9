// The act and provoke behaviours: their notes, and their events' arguments.
#pragma once

#include "agents/controller/agent.h"

// A value of this type as the act behaviour turns it into an int.
uint32_t datum_of(char type, jvalue value);

// These ignore the parameters that JVMTI passes after the ones they name.

void JNICALL on_exception(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                          jlocation location, jobject exception, jmethodID handler);

void JNICALL on_exception_catch(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                                jlocation location, jobject exception);

void JNICALL on_field_access(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                             jlocation location, jclass holder);

void JNICALL on_field_modification(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method,
                                   jlocation location, jclass holder, jobject object,
                                   jfieldID field, char type, jvalue value);
