// The code of a reproducer: reproducer.c, and what it needs of the installed sources.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/plan/plan.h"

// The copy of the user's own scenario, in support/.
#define SCENARIO_JAR "scenario.jar"

// `files` maps paths in the reproducer's folder to GBytes; both are its own.
void files_put(GHashTable *files, const char *path, const char *text);

bool support_add_files(GHashTable *files, const plan *wanted, GError **error);

// Whether the finding is a hang, which its signature names by the functions on the stack.
bool support_compares_stacks(const plan *wanted);

// The libraries that support/probe.c is built into for this plan, between spaces. Free it.
char *support_probes(const plan *wanted);

// Whether some reproducer has a file of this name in support/.
bool support_may_have(const char *name);
