// A test-only agent that makes a real JVM misbehave in one chosen way. Load it before the
// controller: -agentpath:libfault_shim.so=FAULT.
#pragma once

#include <jvmti.h>

// Whatever a fault leaves NULL stays as it is.
typedef struct {
    const char *name;
    struct jvmtiInterface_1_ calls;                   // stand in for the VM's functions
    jvmtiEventCallbacks events;                       // stand in for the controller's callbacks
    void *(*lookup)(void *library, const char *name); // stands in for the VM's dlsym
} fault;

// Ends with a row that has no name.
extern const fault faults[];

// The VM's own functions.
extern const struct jvmtiInterface_1_ *real;

// The callbacks of the first environment, which is the controller's own.
extern jvmtiEventCallbacks controller;

JNIEnv *shim_jni(void);
