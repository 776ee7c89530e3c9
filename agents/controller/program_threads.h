// The workers of a trial in the user's program: some of its own threads, lent for that long.
#pragma once

#include "agents/controller/agent.h"

// Once, on the coordinator.
void program_threads_prepare(void);

// In the event of any thread's start.
void program_threads_note_start(JNIEnv *jni, jthread thread, bool is_virtual);

// Gives each worker a thread of its kind, if there is one. False if none has got any.
bool program_threads_choose(actor *coordinator);

// Notes which have ended, and takes back the requests that would keep the others interpreted.
void program_threads_release(actor *coordinator);
