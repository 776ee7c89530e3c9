// Switches events on and off.
#pragma once

#include "agents/controller/agent.h"

// 0 for an event that this JVM lacks.
extern jvmtiEvent event_numbers[EVENT_COUNT];

// Disables what the trial enabled for all threads or for threads that outlive it.
void events_reset(actor *coordinator);

// Disables for all threads the events that would only slow the end of the trial.
void events_calm(actor *coordinator);
