// What the checker concludes from one trial.
#pragma once

#include "fuzz/judge/check/invariants.h"
#include "fuzz/run/trace/methods.h"
#include "fuzz/run/trace/trace.h"

#include <fnmatch.h>

typedef enum {
    ENDING_COMPLETED,
    ENDING_EXITED,
    ENDING_CRASHED,
    ENDING_HUNG,
    ENDING_COMMAND, // the user's command has ended with `exit_status`, and passes alone
} trial_ending;

// What the checker is given.
typedef struct {
    const plan *plan;
    const trace *trace;
    const method_table *methods;
    int release; // 8, 11, ...
    trial_ending ending;
    int exit_status;
    const char *crash_place; // its signature, after the invariant's name
    const char *crash_summary;
    const char *stuck_agent; // in a hang: the agent under test in which a thread waits for a lock
} trial_evidence;

enum {
    MAX_VIOLATIONS = 64,
    MAX_GROUNDS = 1024,
    MAX_SENTENCE = 320,
};

// The first violation with one signature and context, and how many there were.
typedef struct {
    invariant_id invariant;
    char signature[MAX_SIGNATURE];
    context_set context;
    char expected[MAX_SENTENCE];
    char actual[MAX_SENTENCE];
    uint32_t cause; // the index of the record that created the obligation
    uint32_t proof; // and of the one that shows that it was not met
    uint32_t count;
} violation;

static inline bool violation_shows(const violation *found, const expectation *wanted) {
    return wanted->signature[0] == '\0' ||
           (fnmatch(wanted->signature, found->signature, FNM_NOESCAPE) == 0 &&
            context_has_all(found->context, wanted->with) &&
            !context_has_any(found->context, wanted->without));
}

// How often an invariant was judged in one context.
typedef struct {
    invariant_id invariant;
    uint32_t judged;
    context_set context;
} ground;

typedef struct {
    uint32_t judged;
    uint32_t violated;
    uint32_t inconclusive;
    uint32_t refused; // the VM legally declined the call that would have been judged
} check_count;

// X(ID, text): the rows of the table of StopThread's results.
#define STOP_SITUATIONS(X)                                                                         \
    X(UNSTARTED, "not started")                                                                    \
    X(ENDED, "ended")                                                                              \
    X(CURRENT, "current")                                                                          \
    X(RUNNING, "alive, not suspended")                                                             \
    X(SUSPENDED, "suspended while running")                                                        \
    X(PARKED, "suspended, parked or sleeping")                                                     \
    X(ON_MONITOR, "suspended in Object.wait or blocked on a monitor")

#define AS_STOP_ENUM(ID, text) STOP_##ID,

typedef enum {
    STOP_SITUATIONS(AS_STOP_ENUM) STOP_SITUATION_COUNT
} stop_situation;

enum {
    RESULT_CODES = 128, // every jvmtiError is less
};

typedef struct {
    bool inconclusive; // the trace overflowed, or the trial ended in a way that proves nothing
    uint32_t record_count;
    uint32_t calls[OP_COUNT];
    check_count counts[INVARIANT_COUNT];
    uint16_t stop_results[2][STOP_SITUATION_COUNT][RESULT_CODES]; // [1] is virtual threads
    // What each call returned for a thread whose state is proved: two of its codes, each plus 1.
    uint8_t answers[OP_COUNT][2][STOP_SITUATION_COUNT][2];
    uint32_t violation_count;
    uint32_t ground_count;
    violation violations[MAX_VIOLATIONS];
    ground grounds[MAX_GROUNDS]; // judgements in further contexts are left out here
} verdict;

typedef struct {
    const char *name;
    const char *level;
    const char *section;
    const char *clause;
    evidence_need needs;
} invariant_row;

extern const char *const evidence_need_names[];

extern const invariant_row invariant_rows[INVARIANT_COUNT];
