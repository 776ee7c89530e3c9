// run.sh: its jtreg header, and the JVM's command line. agents/standalone/build.sh is the rest.
#pragma once

#include "fuzz/export/export.h"

// Free it.
char *script_text(const export_request *request);
