// The native stacks of a live JVM that has the controller.
#pragma once

#include "fuzz/run/trace/snapshot.h"

#include <glib.h>
#include <sys/types.h>

typedef struct {
    pid_t tid;
    char *name;           // as the kernel has it: at most 15 bytes, made valid UTF-8
    GPtrArray *functions; // of char *, innermost first, named as in symbols.h or "libjvm.so+0x1a2"
    GPtrArray *libraries; // of each, the interned name of its file, or ""
} native_stack;

// A native_stack for each thread that answers, in order of tid; unref the array. `snapshots` is
// shared with the process. A stack usually ends at its first Java frame.
GPtrArray *stacks_of_process(pid_t pid, stack_snapshot snapshots[MAX_SNAPSHOTS]);

void stacks_append(GString *text, const GPtrArray *stacks);
