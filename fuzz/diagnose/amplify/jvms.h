// The kinds of JVM that a command starts, such as a debugger and its debuggee.
#pragma once

#include "agents/amplify/table.h"
#include "fuzz/run/symbols/symbols.h"

#include <sys/types.h>

typedef struct {
    const char *name; // interned: its main class without the package, or its jar
    char *libjvm;
    vm_symbols *symbols;
    GPtrArray *libraries;    // the test's own native ones
    unsigned libraries_read; // into `symbols`
    bool takes_breakpoints;  // only one agent can have them, and a build tool has too much code
} jvm_kind;

// An array of jvm_kind.
GPtrArray *jvms_new(void);

// Finds the kind of this process, or adds it. Returns its index.
unsigned jvms_identify(GPtrArray *kinds, pid_t process, const char *libjvm);

// Takes note of the libraries that a JVM has listed.
void jvms_learn_libraries(jvm_kind *self, const amplify_table *table);
