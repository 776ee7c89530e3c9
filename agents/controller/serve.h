// The controller's tie to the driver: it takes plans from shared memory.
#pragma once

#include "agents/controller/agent.h"

// Maps the memory that holds the plan and takes the trace. Called once, as the library is loaded.
void channel_open(int memory, int socket);

// Runs trials on this thread, until a plan wants the JVM to exit or the user's program does.
void serve(JNIEnv *jni);
