// The Java threads of a trial: creating them, letting them run, and seeing them end.
#pragma once

#include "agents/controller/agent.h"

// Once in a JVM's life, before any event is enabled.
void cast_fill_reserve(JNIEnv *jni);

// Creates the plan's workers. Those that begin running are held in Agent.began.
void cast_assemble(actor *conductor);

// Describes the workers' methods and finds the carriers, both of which need JVMTI.
void cast_introduce(actor *conductor);

// NULL until a worker has had the behaviour.
jclass cast_class_of(behaviour_id behaviour);

void cast_let_run(void);

// Ends every worker, and returns only when each has terminated.
void cast_dismiss(actor *conductor);

// Drops the references to the trial's threads, once no callback can use them.
void cast_forget(actor *conductor);
