// Installs the callbacks, and switches events on and off.
#pragma once

#include "agents/controller/agent.h"

typedef struct {
    jvmtiEvent number;     // 0 for an event that HotSpot adds
    const char *extension; // the id of such an event
    void (*callback)(void);
} event_binding;

// Callbacks have many types, and JVMTI keeps them in what is in effect an array.
#define CALLBACK(function) ((void (*)(void))(function))

extern const event_binding event_bindings[EVENT_COUNT];

void events_install(void);

// Disables what the trial enabled for all threads or for carriers, which outlive it.
void events_reset(actor *conductor);

// Disables for all threads the events that would only slow the end of the trial.
void events_calm(actor *conductor);
