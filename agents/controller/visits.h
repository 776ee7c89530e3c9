// Ties a callback to the actor of its thread, and keeps a late one out of the next trial.
#pragma once

#include "agents/controller/agent.h"

// The actor for an event's thread, or NULL if the trial does not follow that thread. The trial does
// not end until visit_end.
actor *visit_begin(JNIEnv *jni, jthread thread);

// The same for a callback on a thread of the JVM's own.
actor *visit_anonymously(void);

void visit_end(actor *self);

bool is_in_callback(uint8_t worker);

// Makes later visits fail, and waits for those under way.
void visits_close(void);
