// What the agent did and saw in one trial, as records in one total order. A record's index is its
// sequence number: whatever a thread did before it appended a record precedes every later record.
#pragma once

#include "fuzz/plan/format/plan.h"
#include "fuzz/run/trace/actions.h"
#include "fuzz/run/trace/functions.h"

#include <stdatomic.h>
#include <stdint.h>

// Who made a record. Workers and carriers keep their numbers from the plan.
enum {
    FIRST_CONTROLLER = THREAD_NONE + 1, // so that no actor equals a subject that it is not
    ACTOR_COORDINATOR = FIRST_CONTROLLER + MAX_CONTROLLERS, // sets a trial up and cleans it up
    ACTOR_OTHER,                                            // a thread of the JVM's own
    ACTOR_COUNT,
};

typedef enum {
    RECORD_CALL,   // `code` is an operation, about to begin
    RECORD_RETURN, // it has ended, with `result`; `begin` is the index of its call
    RECORD_EVENT,  // `code` is an event, whose callback has begun
    RECORD_NOTE,   // `code` is one of NOTES
} record_kind;

// X(ID, what a report says, whether it prints `value`)
#define NOTES(X)                                                                                   \
    X(LAP, "has reached lap", 1)                                                                   \
    X(BEGAN, "begins to run", 0)                                                                   \
    X(FINISHED, "leaves its last lap", 0)                                                          \
    X(JOINED, "has ended", 0)                                                                      \
    X(DIED, "dies of an uncaught exception", 0)                                                    \
    X(STUCK, "has not ended; its state is", 0)                                                     \
    X(MUTED, "has used up its share of the trace", 0)                                              \
    X(TAINTED, "may be damaged by that call", 0)                                                   \
    X(STOP_CAUGHT, "catches stop", 1)                                                              \
    X(SUBJECT_ENTERED, "enters the breakpoint's method with", 1)                                   \
    X(SUBJECT_PASSED, "is past the breakpoint with", 1)                                            \
    X(SUBJECT_FINALLY, "runs the finally block", 0)                                                \
    X(SUBJECT_RETURNED, "gets back object", 1)                                                     \
    X(POPPED_LAP_ENDED, "ends the lap; calls of the popped method since the pop:", 1)              \
    X(MONITOR_PROBED, "was blocked while the monitor was free", 0)                                 \
    X(BOX_HELD, "held a local object all through the walk", 0)                                     \
    X(TAGGED, "tags and holds object", 1)                                                          \
    X(RELEASED, "lets go of object", 1)                                                            \
    X(EDGES, "counted the references to object", 1)                                                \
    X(ENV_CREATED, "creates environment", 1)                                                       \
    X(RAW_ENTERED, "owns the raw monitor", 0)                                                      \
    X(RAW_LEAVING, "is about to release the raw monitor", 0)                                       \
    X(PROBE_STARTED, "Agent_OnAttach runs", 0)                                                     \
    X(PROBE_UNLOADED, "an attached agent's Agent_OnUnload runs", 0)                                \
    X(LOADED, "Agent_OnLoad has run", 0)                                                           \
    X(ATTACHED, "the controller has attached", 0)                                                  \
    X(VIRTUAL_THREADS, "the program has virtual threads", 0)                                       \
    X(VM_INIT, "VMInit", 0)                                                                        \
    X(EXITING, "exits the JVM; agents attached:", 1)                                               \
    X(UNLOADED, "Agent_OnUnload runs", 0)                                                          \
    X(ACTION_BEGINS, "is about to", 0)                                                             \
    X(ACTION_ENDS, "has done that", 0)                                                             \
    X(ANSWER, "asks", 0)                                                                           \
    X(BLOCKED, "is asleep, blocked on the shared monitor", 0)                                      \
    X(PREPARED, "leaves the ClassPrepare callback of class", 1)                                    \
    X(CLASS_RAN, "runs the initializer of class", 1)                                               \
    X(VERSION_ASKED, "is about to call the redefined method", 0)                                   \
    X(VERSION_RAN, "has run its version", 1)

#define AS_NOTE_ENUM(ID, ...) NOTE_##ID,

typedef enum {
    NOTES(AS_NOTE_ENUM) NOTE_COUNT
} note_id;

enum {
    MARK_TOP_FRAME = 1 << 0,     // the frame is on top, or has only a callback's upcall above it
    MARK_BY_EXCEPTION = 1 << 1,  // was_popped_by_exception
    MARK_VERIFIED = 1 << 2,      // the callback asked the VM for its thread and its top frame
    MARK_FOREIGN = 1 << 3,       // and it ran on another thread than the event's
    MARK_NOT_ON_TOP = 1 << 4,    // and the top frame was not the event's method
    MARK_IN_UPCALL = 1 << 5,     // caused by Java code that a callback called
    MARK_AT_EVENT = 1 << 6,      // the thread is inside an event's callback
    MARK_AT_BREAKPOINT = 1 << 7, // and that event is at the debuggee's breakpoint
    MARK_GATE = 1 << 8,          // of the step gate's environment
    MARK_CYCLED = 1 << 9,        // of an environment of cycle_env, whose address is `value`
    MARK_MAY_BLOCK = 1 << 10,    // the call may wait for a suspended thread
    MARK_COMPILED = 1 << 11,     // the frame was compiled code; in a program, a native one may be
    MARK_SCHEDULER = 1 << 13,    // the frame is VirtualThread's, or was called from there
    MARK_STRANGE = 1 << 14,      // the event names an object or a handler that is not its action's
    MARK_YES = 1 << 12,          // the answer to the one question that the record asks
};

enum {
    MIXED_VERSIONS = 0xFFFF // for NOTE_VERSION_RAN: one frame ran the code of two
};

// Which object the debuggee's subject method returned.
enum {
    RETURNED_NATURAL = 1,
    RETURNED_FORCED,
    RETURNED_NEITHER,
    RETURNED_NULL,
};

typedef struct {
    uint8_t kind;
    uint8_t code;
    uint8_t actor;
    uint8_t subject; // the thread that it is about, THREAD_ALL or THREAD_NONE
    uint32_t begin;
    int32_t result;
    uint32_t lap; // the subject had reached it before this record was made; 0 is unknown
    int32_t location;
    uint16_t method; // an index into the method table
    uint16_t height; // of a frame: the number of frames from the bottom up to it
    uint16_t base;   // the height of the frame that counts the laps; 0 is not on the stack
    uint16_t marks;
    union {
        uint32_t state;         // GetThreadState, where an operation asks
        uint32_t bottom_method; // of get_stack
        int32_t extra_exit;     // of raw_monitor: the result of one exit too many
        int32_t agent_result;   // of an attach: what Agent_OnAttach returned
        uint32_t objects_held;  // of get_tagged
        uint32_t edges;         // of NOTE_EDGES
    };
    union {
        struct {
            uint8_t action; // of an action's notes
            uint32_t datum; // what the action passed, as its last note or an event has it
        };
        struct {
            uint8_t function; // of NOTE_ANSWER, which has `result`, and the answer in `value`
            uint8_t aspect;
            uint32_t right_answer; // as the scenario or another source has it
        };
    };
    union {
        uint64_t value;         // the step's number or time, or what NOTES says
        uint64_t digest;        // of get_stack: its scenario frames
        uint64_t objects_found; // of get_tagged: those that came back with their tags
    };
    uint64_t time; // monotonic nanoseconds; for display only, never for a verdict
} record;

enum {
    TRACE_CAPACITY = 128 * 1024,
};

typedef struct {
    record entry;
    _Atomic uint32_t epoch; // written last: the commit mark
} trace_slot;

typedef struct {
    uint32_t epoch; // a new one for each trial, so that slots need no clearing
    alignas(64) _Atomic uint32_t cursor;
    alignas(64) trace_slot slots[TRACE_CAPACITY];
} trace;

// Call it while nobody appends.
static inline void trace_restart(trace *self) {
    self->epoch++;
    self->cursor = 0;
}

// Returns the record's index. Past the capacity the record is dropped, and the cursor shows that.
static inline uint32_t trace_append(trace *self, const record *entry) {
    uint32_t index = atomic_fetch_add(&self->cursor, 1);
    if (index < TRACE_CAPACITY) {
        self->slots[index].entry = *entry;
        atomic_store_explicit(&self->slots[index].epoch, self->epoch, memory_order_release);
    }
    return index;
}
