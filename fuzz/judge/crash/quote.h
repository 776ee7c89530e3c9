// Lines of a log, as evidence.
#pragma once

#include <glib.h>

// Appends the start of a line to an excerpt, unless that is long enough already.
void quote_line(GString *excerpt, const char *line);
