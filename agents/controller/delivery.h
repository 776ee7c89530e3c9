// What every callback does: it records its event, and runs the plan's steps for it.
#pragma once

#include "agents/controller/agent.h"

// An event that may come in floods. Those in a method count only in the scenario's own methods.
void handle_event(JNIEnv *jni, jthread thread, jmethodID method, record event);

// The same where the VM does not name the thread.
void handle_own_event(JNIEnv *jni, record event);

// An event that comes once in a thread's life, and so is always recorded.
void handle_life_event(JNIEnv *jni, jthread thread, event_id code);

// An event of no thread. It may come inside a collection, where JNI is forbidden.
void handle_anonymous_event(record event);

// Asks the VM which thread this is and what is on top of its stack. Returns marks.
uint16_t verify_position(const actor *self, jthread thread, jmethodID method);

void run_steps_at(actor *self, record event);

// Runs the plan's steps for a callback, if it has any and their turn has come.
void steps_in_callback(actor *self, event_id event, uint16_t marks);
