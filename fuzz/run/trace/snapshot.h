// A thread's registers and the top of its stack, which it copies out itself when it is asked. The
// driver unwinds the copy, and so needs no ptrace.
#pragma once

#include "fuzz/run/cpu/cpu.h"

#include <stdatomic.h>

// HotSpot uses no real-time signal, and the JDK's libraries only those just below the last.
#define SNAPSHOT_SIGNAL (SIGRTMIN + 7)

enum {
    MAX_SNAPSHOTS = 512,
    SNAPSHOT_BYTES = 32 * 1024,
};

// The signal's value is the index of the snapshot to fill.
typedef struct {
    _Atomic int32_t tid; // written last
    int32_t size;
    mcontext_t registers;
    uint8_t stack[SNAPSHOT_BYTES]; // from the stack pointer up
} stack_snapshot;
