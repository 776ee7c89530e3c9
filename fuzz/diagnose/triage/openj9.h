// OpenJ9's crash reports and javacores, in the terms of HotSpot's.
#pragma once

#include "fuzz/judge/crash/hs_err.h"

bool openj9_starts_crash(const char *line);

// Takes a cleaned line, from the first on. False once the report has no more to tell.
bool openj9_read_crash(hs_err *self, const char *line);

// Rewrites a line of a javacore, in place, as one of a thread dump. Any other comes back as it is.
char *openj9_as_dump_line(char *line);
