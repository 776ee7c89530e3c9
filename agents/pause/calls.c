#include "agents/pause/calls.h"

#include "agents/pause/traps.h"

#include <unistd.h>

typedef struct {
    const uintptr_t *return_slot;
    uintptr_t return_address;
} open_call;

// Returns are not trapped. A function has returned once the stack has shrunk past its return
// address, or has grown again over it.
static SIGNAL_SAFE_THREAD_LOCAL struct {
    int32_t tid;
    unsigned depth;
    open_call open[MAX_CALL_DEPTH];
    uint16_t candidates[MAX_CALL_DEPTH];
} calls_thread;

static unsigned calls_depth_at(unsigned candidate, const uintptr_t *return_slot) {
    unsigned depth = 0;
    // A tail call keeps its caller's return address, and counts as inside that caller.
    for (const open_call *call = calls_thread.open;
         depth < calls_thread.depth && call->return_slot >= return_slot &&
         *call->return_slot == call->return_address &&
         !(call->return_slot == return_slot && calls_thread.candidates[depth] == candidate);
         call++) {
        depth++;
    }
    return depth < MAX_CALL_DEPTH ? depth : MAX_CALL_DEPTH - 1;
}

void calls_append(call_log *log, unsigned candidate, unsigned role, const uintptr_t *return_slot,
                  uint64_t time) {
    unsigned depth = calls_depth_at(candidate, return_slot);
    calls_thread.open[depth] = (open_call){return_slot, *return_slot};
    calls_thread.candidates[depth] = (uint16_t)candidate;
    calls_thread.depth = depth + 1;
    calls_thread.tid = calls_thread.tid != 0 ? calls_thread.tid : gettid();
    uint32_t index = log->count < CALL_LOG_CAPACITY ? log->count++ : CALL_LOG_CAPACITY;
    if (index < CALL_LOG_CAPACITY) {
        vm_call *call = &log->calls[index];
        call->tid = calls_thread.tid;
        call->candidate = (uint16_t)candidate;
        call->depth = (uint8_t)depth;
        call->role = role;
        call->is_from_vm = traps_cover(*return_slot);
        atomic_store_explicit(&call->time, time, memory_order_release);
    }
}
