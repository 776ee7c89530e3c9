// The native stacks of a live child process.
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct {
    pid_t tid;
    char *name;           // as the kernel has it: at most 15 bytes, made valid UTF-8
    GPtrArray *functions; // of char *, innermost first, named as in symbols.h; "?" has no symbol
} native_stack;

// A native_stack for each thread, in order of tid; unref the array. Each thread is stopped only
// while it is read. NULL where the process is gone or may not be traced. A stack usually ends at
// its first Java frame. Meanwhile no other thread may wait for `pid`, as it would take the stops.
GPtrArray *stacks_of_process(pid_t pid, GError **error);

void stacks_append(GString *text, const GPtrArray *stacks);
