// The entries of the VM's functions in a trial that logs them, in memory that the
// driver and the agent share. The driver clears what was used.
#pragma once

#include <stdatomic.h>
#include <stdint.h>

enum {
    CALL_LOG_CAPACITY = 256 * 1024,
    MAX_CALL_DEPTH = 48,
};

typedef struct {
    _Atomic uint64_t
        time; // monotonic nanoseconds; written last, so 0 is a slot that was not filled
    int32_t tid;
    uint16_t candidate;
    uint8_t depth;          // the number of logged functions that the thread is inside
    uint8_t role : 4;       // a pause_role; ROLE_TARGET is a thread that is no worker
    uint8_t is_from_vm : 1; // and not from Java code or an agent
} vm_call;

typedef struct {
    _Atomic uint32_t count; // past the capacity, calls are dropped
    vm_call calls[CALL_LOG_CAPACITY];
} call_log;
