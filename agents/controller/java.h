// The scenario's classes and members, resolved before any thread is suspended.
#pragma once

#include "agents/controller/agent.h"

typedef struct {
    jclass shared;
    jclass worker;
    jclass behaviour;
    jclass upcall;
    jclass box; // NULL unless the plan may walk the heap
    jfieldID thread_id;
    jfieldID thread;
    jfieldID lap;
    jfieldID entries;
    jfieldID popped;
    jfieldID forced;
    jfieldID monitor;
    jfieldID lock;
    jmethodID new_worker;
    jmethodID behaviour_lap;
    jmethodID start;
    jmethodID join;
    jmethodID from_callback;
    jobjectArray stops;
} java_bindings;

extern java_bindings java;

void java_bind(JNIEnv *jni);

// Fails the harness if the last call threw.
void java_require(JNIEnv *jni, const char *what);

// A global reference to a class of the scenario's package.
jclass java_class(JNIEnv *jni, const char *name);

// Call a method by name, for the coordinator's work outside any race.
jvalue java_call(JNIEnv *jni, jobject object, const char *name, const char *descriptor, ...);

jvalue java_call_static(JNIEnv *jni, jclass type, const char *name, const char *descriptor, ...);

// A worker's lap counter; 0 for a carrier.
uint32_t lap_of(const actor *self, uint8_t thread);
