// Where the debuggee's breakpoint goes.
#pragma once

#include <jvmti.h>

typedef struct {
    jmethodID method; // NULL until breakpoint_locate
    jlocation location;
} code_position;

extern code_position breakpoint_position;

// The methods of the class must have been learnt.
void breakpoint_locate(JNIEnv *jni, jclass debuggee);
