#include "agents/pause/calls.h"

#include "agents/pause/traps.h"

#include <unistd.h>

// Returns are not trapped, so the stack must show which calls are still open.
static SIGNAL_SAFE_THREAD_LOCAL struct {
    int32_t tid;
    unsigned depth;
    cpu_call open[MAX_CALL_DEPTH];
    uint16_t candidates[MAX_CALL_DEPTH];
} calls_thread;

static unsigned calls_depth_at(unsigned candidate, const mcontext_t *thread) {
    unsigned depth = 0;
    // A tail call counts as inside its caller, but a second call from the same place does not.
    for (const cpu_call *call = calls_thread.open;
         depth < calls_thread.depth && cpu_is_inside(thread, *call) &&
         !(call->stack == cpu_stack_pointer(thread) && calls_thread.candidates[depth] == candidate);
         call++) {
        depth++;
    }
    return depth < MAX_CALL_DEPTH ? depth : MAX_CALL_DEPTH - 1;
}

void calls_append(call_log *log, unsigned candidate, unsigned role, const mcontext_t *thread,
                  uint64_t time) {
    unsigned depth = calls_depth_at(candidate, thread);
    calls_thread.open[depth] = cpu_current_call(thread);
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
        call->is_from_vm = traps_cover(calls_thread.open[depth].return_address);
        atomic_store_explicit(&call->time, time, memory_order_release);
    }
}
