// Compares the native stack of a thread that hangs with the signature of a hang.
#pragma once

#include "agents/standalone/child.h"

// False only if the JVM has functions that the signature names, and the thread is in none of them.
bool stuck_as_in(const char *signature, const child *jvm, pid_t thread);
