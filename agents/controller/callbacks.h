// The callbacks of the controller's own environment.
#pragma once

#include "agents/controller/agent.h"

typedef struct {
    jvmtiEvent number;     // 0 for an event that HotSpot adds
    const char *extension; // the id of such an event
    void (*callback)(void);
} event_binding;

extern const event_binding event_bindings[EVENT_COUNT];

void callbacks_install(void);
