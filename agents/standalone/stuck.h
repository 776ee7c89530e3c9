// Compares the native stacks of a JVM that hangs with the signature of a hang.
#pragma once

#include "agents/standalone/child.h"

// False only if the JVM has functions that the signature names, and no thread is in any of them.
bool stuck_as_in(const char *signature, const child *jvm);
