// The agents under test. Each is PATH[=OPTIONS]: a native library, a jar, or a name such as jdwp.
#pragma once

#include "fuzz/run/trace/channel.h"

#include <glib.h>

// Free it.
char *agents_path(const char *agent);

// The flag that loads it as a JVM starts. Free it.
char *agents_flag(const char *agent);

bool agents_is_jar(const char *agent);

// The name of its file, interned.
const char *agents_file(const char *agent);

// Whether one of the agents has a file of this name. `agents` may be NULL.
bool agents_have_file(char *const *agents, const char *file);

// Tells the controller of them.
void agents_announce(char *const *agents, channel *shared);
