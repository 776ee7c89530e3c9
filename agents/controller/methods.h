// Numbers Java methods for the trace, and describes them in the shared table.
#pragma once

#include "agents/controller/agent.h"

// The method's number, or 0. Neither function locks, allocates or enters the VM.
uint16_t method_find(jmethodID method);

// The same, but a new method gets a number.
uint16_t method_number(jmethodID method);

uint16_t method_traits(uint16_t number);

// Where the method first has this instruction, or -1.
jlocation method_find_opcode(uint16_t number, uint8_t opcode);

// Describes every method of a class, and gives each these traits.
void methods_learn(JNIEnv *jni, jclass type, uint16_t traits);

// Describes the methods that were numbered during the trial.
void methods_describe_new(JNIEnv *jni);

// The number of a method of the user's program, which it describes at once if it is new.
uint16_t method_meet(JNIEnv *jni, jmethodID method);

// Gives a method whose class has been redefined a new number, so that each number has one body.
// Returns whether it did.
bool method_renew(JNIEnv *jni, jmethodID method);

// Whether a frame at this location returns with no further call or loop. `is_caller` if its call
// there has begun.
bool method_ends_soon(uint16_t number, jlocation location, bool is_caller);

// Empties the table if it is half full. Between trials only.
void methods_make_room(void);
