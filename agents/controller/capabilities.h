// The plan's capabilities, as far as this JVM has them.
#pragma once

#include "agents/controller/agent.h"

// Another environment, with no capability.
jvmtiEnv *environment_create(void);

// Adds those of `wanted` that are available.
jvmtiError capabilities_add(jvmtiEnv *env, capability_set wanted, capability_set *granted);

// Takes `wanted` for the controller's own environment, and tells the driver what is lacking.
void capabilities_take(capability_set wanted);

// Whether the controller has `needed`, after taking any that the plan says to take late.
bool capabilities_ready(capability_set needed);
