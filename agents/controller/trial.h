// One trial, from its set-up to its verified clean-up.
#pragma once

#include "agents/controller/agent.h"

// Once, on the JVM's main thread, which then is the coordinator.
void trial_prepare_jvm(JNIEnv *jni);

// Runs the plan in shared memory. False if the JVM is to exit now, with the trial still open.
bool trial_run(void);

// Otherwise each starts when a plan first needs it, and ends with the JVM.
void trial_start_controllers(void);
void trial_end_controllers(void);
