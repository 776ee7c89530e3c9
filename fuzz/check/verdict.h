// What the checker concludes from one trial.
#pragma once

#include "fuzz/check/invariants.h"
#include "fuzz/trace/methods.h"
#include "fuzz/trace/trace.h"

#include <string.h>

typedef enum {
    ENDING_COMPLETED,
    ENDING_EXITED,
    ENDING_CRASHED,
    ENDING_HUNG,
} trial_ending;

// What the checker is given.
typedef struct {
    const plan *plan;
    const trace *trace;
    const method_table *methods;
    int release; // 8, 11, ...
    trial_ending ending;
    int exit_status;
    const char *crash_signature;
    const char *crash_summary;
} trial_evidence;

enum {
    MAX_VIOLATIONS = 8,
    MAX_SENTENCE = 320,
};

// The first violation with one signature, and how many there were.
typedef struct {
    invariant_id invariant;
    char signature[MAX_SIGNATURE];
    char expected[MAX_SENTENCE];
    char actual[MAX_SENTENCE];
    uint32_t cause; // the index of the record that created the obligation
    uint32_t proof; // and of the one that shows that it was not met
    uint32_t count;
} violation;

// Begins the last part of a signature, if that names the call that went before.
#define AFTER_CALL "/after-"

// Whether it is what a plan expects. "" is any, and it need not name the call that went before.
static inline bool violation_shows(const violation *found, const char *expected) {
    size_t length = strlen(expected);
    const char *rest = found->signature + length;
    return length == 0 || (strncmp(found->signature, expected, length) == 0 &&
                           (*rest == '\0' || strncmp(rest, AFTER_CALL, strlen(AFTER_CALL)) == 0));
}

typedef struct {
    uint32_t judged;
    uint32_t violated;
    uint32_t inconclusive;
    uint32_t refused; // the VM legally declined the call that would have been judged
} tally;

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
    tally tallies[INVARIANT_COUNT];
    uint16_t stop_results[2][STOP_SITUATION_COUNT][RESULT_CODES]; // [1] is virtual threads
    uint32_t violation_count;
    violation violations[MAX_VIOLATIONS];
} verdict;

typedef struct {
    const char *name;
    const char *level;
    const char *section;
    const char *clause;
} invariant_row;

extern const invariant_row invariant_rows[INVARIANT_COUNT];
