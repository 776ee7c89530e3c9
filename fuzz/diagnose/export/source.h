// An export as a person would write it: Test.java, agent.c and a script.
#pragma once

#include "fuzz/diagnose/export/export.h"

// Adds the files. Returns NULL, or why the plan has no such form; free that.
char *source_add_files(GHashTable *files, const export_request *request);
