// The controller's life in a JVM of the user's command, from its start to its exit.
#pragma once

#include "agents/controller/agent.h"

// Asks the driver that listens in `folder` for a channel. False if this JVM is to be left alone.
bool program_join(JavaVM *vm, const char *folder);
