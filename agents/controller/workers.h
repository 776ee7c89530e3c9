// The Java threads of a trial: creating them, letting them run, and seeing them end.
#pragma once

#include "agents/controller/agent.h"

// Once in a JVM's life, before any event is enabled.
void workers_fill_reserve(JNIEnv *jni);

// Creates the plan's workers. Those that begin running are held in Agent.began.
void workers_create(actor *coordinator);

// Describes the workers' methods and finds the carriers, both of which need JVMTI.
void workers_describe(actor *coordinator);

// NULL until a worker has had the behaviour.
jclass workers_class_of(behaviour_id behaviour);

void workers_let_run(void);

// Ends every worker, and returns only when each has terminated.
void workers_end(actor *coordinator);

// Drops the references to the trial's threads, once no callback can use them.
void workers_forget(actor *coordinator);
