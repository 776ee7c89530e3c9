// One trial, from its set-up to its verified clean-up.
#pragma once

#include "agents/controller/agent.h"

// Once, on the JVM's main thread, which then is the conductor.
void trial_prepare_jvm(JNIEnv *jni);

// Runs the plan in shared memory. False if the JVM is to exit now, with the trial still open.
bool trial_run(void);
