// The memory that the driver and the controller share. It outlives a crash of the JVM.
//
// The driver writes the plan and sends a byte on the socket; the controller runs one trial and
// sends a byte back. It also sends one when the JVM has started. In between, each side leaves the
// memory to the other, except that the driver may read.
#pragma once

#include "fuzz/plan/plan.h"
#include "fuzz/trace/call_log.h"
#include "fuzz/trace/methods.h"
#include "fuzz/trace/pause_table.h"
#include "fuzz/trace/snapshot.h"
#include "fuzz/trace/trace.h"

#include <limits.h>

// The descriptors that the JVM inherits.
enum {
    CHANNEL_MEMORY_FD = 3,
    CHANNEL_SOCKET_FD = 4,
};

typedef struct {
    alignas(64) _Atomic uint32_t progress; // grows with each record
    int32_t tid;
} actor_status;

typedef struct {
    plan plan;
    uint32_t time_limit; // nanoseconds after which no round begins; 0 is the most

    char libjvm[PATH_MAX];
    _Atomic capability_set capabilities_lacking; // asked for and not available
    bool spent;                                  // the JVM is unfit for another trial
    bool failure_is_users;                       // their scenario is at fault, and not the harness
    char failure[1024];                          // why the controller gave up and ended the JVM
    char no_pauses[128];                         // why pauses could not be armed

    actor_status actors[ACTOR_COUNT];
    method_table methods;
    pause_table pauses;
    trace trace;
    call_log calls;
    stack_snapshot snapshots[MAX_SNAPSHOTS];
} channel;

// Grows with each record of a controller or the conductor. Workers record also in a JVM that hangs.
static inline uint32_t channel_progress(const channel *shared) {
    uint32_t progress = 0;
    for (unsigned i = FIRST_CONTROLLER; i <= ACTOR_CONDUCTOR; i++) {
        progress += shared->actors[i].progress;
    }
    return progress;
}
