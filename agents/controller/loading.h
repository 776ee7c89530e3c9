// The events of the classes that the load behaviour defines. The callbacks ignore other classes,
// and the parameters that JVMTI passes after the ones they name.
#pragma once

#include "agents/controller/agent.h"

void JNICALL on_class_file_load(jvmtiEnv *env, JNIEnv *jni, jclass redefined, jobject loader);

void JNICALL on_class_load(jvmtiEnv *env, JNIEnv *jni, jthread thread, jclass type);

void JNICALL on_class_prepare(jvmtiEnv *env, JNIEnv *jni, jthread thread, jclass type);
