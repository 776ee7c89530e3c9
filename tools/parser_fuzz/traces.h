// Feeds the checker a trace and a method table that a crashing JVM may have scribbled on.
#pragma once

#include <stddef.h>

void fuzz_trace(const char *bytes, size_t length);
