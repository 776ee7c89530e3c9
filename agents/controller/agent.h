// The controller's state. It is global because JVMTI callbacks are given no context.
#pragma once

#include "fuzz/plan/format/tables.h"
#include "fuzz/run/trace/channel.h"

#include <jvmti.h>
#include <stdatomic.h>
#include <time.h>

#define JVMTI(function, ...) (*agent.jvmti)->function(agent.jvmti __VA_OPT__(, ) __VA_ARGS__)

#define JNI(jni, function, ...) (*(jni))->function((jni)__VA_OPT__(, ) __VA_ARGS__)

enum {
    NOBODY = -1,
    NO_EVENT = EVENT_COUNT,
    TAGGED_OBJECTS = 4, // that one controller holds at a time
};

// Where a worker is in the protocol of stop.c.
enum {
    DISARMED,
    ARMED,
    SENDING,
    SENT,
};

// A worker or a carrier, for the length of one trial.
typedef struct {
    jthread thread; // NULL where the plan names a carrier that does not exist
    jobject worker; // NULL for a carrier

    // The actor that alone may suspend or resume the thread, or act on its frames. That is what
    // lets the checker know the thread's state at each call.
    atomic_int owner;
    atomic_bool suspending_itself;
    uint16_t event_marks;     // where it suspended itself; passes to the next owner
    atomic_uint altered_lap;  // the last lap in which an owner popped or forced a frame
    atomic_bool has_requests; // for FramePop, in this trial
    jint entries_at_pop;      // Worker.entries, when its lap was last popped

    atomic_bool started;
    atomic_bool began;
    atomic_bool finished;
    atomic_int stop_state;
    int deliveries_offered;
    atomic_bool had_frames; // a carrier, in GetAllStackTraces
    atomic_int box_token;   // of the local object that it holds, or 0
    atomic_uint box_lap;
    atomic_uintptr_t box_holder; // the code that holds it
    clockid_t cpu_clock;         // of a platform worker that has begun
    uint64_t offered_at;         // when it last offered its core to others
} thread_slot;

// A thread that runs steps or makes records. Only that thread touches it during a trial.
typedef struct {
    alignas(64) uint8_t index;
    JNIEnv *jni;
    uint32_t held;      // a bit for each thread that it has suspended and must resume
    bool holds_virtual; // it has called SuspendAllVirtualThreads
    jobject monitor;    // the shared one, while it owns that
    uint32_t round;
    uint8_t event;        // the callback whose steps it is running, or NO_EVENT
    uint16_t event_marks; // MARK_AT_EVENT and MARK_AT_BREAKPOINT, for that callback
    bool interrupted_by_exception;
    uint16_t marks; // added to each of its records
    uint32_t floods;
    uint32_t calls;
    uint32_t frame_pops;
    uint32_t upcalls;
    uint32_t event_counts[EVENT_COUNT];
    jvmtiError answered; // the result of the call whose answer is being recorded
    uint32_t redefinitions_met;
    bool asks_version;
    const void *stored[THREAD_COUNT]; // what it has last given SetThreadLocalStorage
    uint32_t tags_made;
    jlong tags[TAGGED_OBJECTS];
    jobject tagged[TAGGED_OBJECTS];
} actor;

typedef struct {
    JavaVM *vm;
    jvmtiEnv *jvmti; // NULL until the controller is loaded or attached
    int release;     // the major version of JVMTI, which is 1 on JDK 8
    jrawMonitorID raw_monitor;
    jlong coordinator_id;
    unsigned vm_inits;
    bool in_program; // of the user's command, whose own threads are the workers
    int memory;      // the descriptors of the channel
    int socket;
    void (*on_vm_init)(JNIEnv *jni); // only in a program
    void (*on_vm_death)(void);
    channel *shared;
    const plan *plan;
    _Atomic capability_set capabilities;
    atomic_bool open;            // callbacks may record
    uint64_t deadline;           // no round begins after it
    atomic_bool closing;         // callbacks run no more steps
    atomic_bool tainted;         // a call may have damaged the JVM, which is given up
    atomic_uint probes_attached; // in this JVM's life
    atomic_uint stops_sent;
    _Atomic uint64_t heavy_time; // spent in calls that stop the whole of the user's program
    uint64_t joined_at;
    atomic_int last_subject; // the worker that the first controller last acted on
    // Thread.tid of each actor whose events are recorded. Reading it does not enter the VM.
    _Atomic jlong followed_ids[ACTOR_COUNT];
    thread_slot threads[THREAD_COUNT];
    actor actors[ACTOR_COUNT];
} agent_state;

extern agent_state agent;

// Ends the JVM; the driver reports the message as a fault of the harness.
[[noreturn]] void agent_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

// For calls that no trial judges and that cannot fail.
void agent_require(jvmtiError result, const char *what);

// The path of a file in the folder of the controller's library, or with NULL of that library.
void agent_path(const char *name, char path[PATH_MAX]);

// Whether a slot that Java code has passed is a worker's. A warm-up passes -1, and a JVM whose
// heap is corrupt passes anything; that one is given up.
static inline bool is_worker_slot(jint slot) {
    if (slot < -1 || slot >= MAX_WORKERS) {
        agent.tainted = true;
    }
    return slot >= 0 && slot < MAX_WORKERS;
}

static inline bool is_virtual(uint8_t thread) {
    return thread < MAX_WORKERS && agent.plan->workers[thread].is_virtual;
}

static inline jthread thread_of(plan_step step) {
    return agent.threads[step.thread].thread;
}
