// The memory that the driver and the controller share. It outlives a crash of the JVM.
//
// The driver writes the plan and sends a byte on the socket; the controller runs one trial and
// sends a byte back. It also sends one when the JVM has started. In between, each side leaves the
// memory to the other, except that the driver may read.
#pragma once

#include "fuzz/plan/format/plan.h"
#include "fuzz/run/trace/call_log.h"
#include "fuzz/run/trace/methods.h"
#include "fuzz/run/trace/pause_table.h"
#include "fuzz/run/trace/snapshot.h"
#include "fuzz/run/trace/trace.h"

#include <limits.h>

// The descriptors that a JVM of the harness's inherits. One of the user's command gets them through
// the launcher.
enum {
    CHANNEL_MEMORY_FD = 3,
    CHANNEL_SOCKET_FD = 4,
};

typedef struct {
    alignas(64) _Atomic uint32_t progress; // grows with each record
    int32_t tid;
} actor_status;

// An agent under test, as the attach socket takes it.
typedef struct {
    char library[PATH_MAX];
    char options[PATH_MAX];
} user_agent;

// The frames of such an agent on the stack that crashed, innermost first.
typedef struct {
    uint32_t count;
    uint32_t agent;
    bool is_at_fault; // the VM's code does not lie between them and the fault
    uint32_t offsets[16];
} agent_frames;

typedef struct {
    uint32_t agent_count;
    user_agent agents[MAX_AGENTS];
    plan plan;
    uint32_t time_limit; // nanoseconds after which no round begins; 0 is the most

    char libjvm[PATH_MAX];
    _Atomic capability_set capabilities_lacking; // asked for and not available
    bool spent;                                  // the JVM is unfit for another trial
    _Atomic bool is_exiting;                     // the user's program takes no more trials
    _Atomic bool has_virtual_threads;            // it has started one
    bool failure_is_users;                       // their scenario is at fault, and not the harness
    char failure[1024];                          // why the controller gave up and ended the JVM
    char no_pauses[128];                         // why pauses could not be armed

    agent_frames crashed_in;
    actor_status actors[ACTOR_COUNT];
    method_table methods;
    pause_table pauses;
    trace trace;
    call_log calls;
    stack_snapshot snapshots[MAX_SNAPSHOTS];
} channel;

// Grows with each record of a controller or the coordinator. Workers record also in a JVM that
// hangs.
static inline uint32_t channel_progress(const channel *shared) {
    uint32_t progress = 0;
    for (unsigned i = FIRST_CONTROLLER; i <= ACTOR_COORDINATOR; i++) {
        progress += shared->actors[i].progress;
    }
    return progress;
}
