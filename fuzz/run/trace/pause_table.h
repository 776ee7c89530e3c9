// Pause points and coverage for one trial, in memory that the driver and the agent share. The
// driver writes the table while the agent is disarmed; the agent writes only the results. A table
// of zeros asks for nothing.
#pragma once

#include "fuzz/plan/format/plan.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdint.h>

enum {
    PAUSE_MAX_RULES = 64,
    PAUSE_MAX_RULE_SITES = 512,
    PAUSE_MAX_CRASH_SITES = 16,
    PAUSE_MAX_CANDIDATES = 6144,
    PAUSE_MAX_WATCH_SITES = 8192,
    PAUSE_JUST_ENDED = 200 * 1000, // nanoseconds for which an operation counts as just ended
};

// How many hits of each candidate are recorded before its trap is removed. Any number will do.
enum {
    WATCH_OFF = 0,
    WATCH_ONCE = 1, // in the JVM's life, not in each trial, so that it costs next to nothing
    WATCH_CALLS_IN_STEPS =
        INT32_MAX - 2,           // all until the rules end, and each goes into the call log
    WATCH_CALLS = INT32_MAX - 1, // the same for the whole trial
    WATCH_ALWAYS = INT32_MAX,
};

static inline bool watch_logs_calls(uint32_t watch) {
    return watch == WATCH_CALLS_IN_STEPS || watch == WATCH_CALLS;
}

// The owners of the watch sites at which the VM's mutexes are taken and released.
enum {
    SITE_OF_LOCK = PAUSE_MAX_CANDIDATES,
    SITE_OF_UNLOCK,
};

// Who reached a candidate, and when.
enum {
    SEEN_TARGET_APART = 1 << 0,  // no operation was near
    SEEN_TARGET_DURING = 1 << 1, // an operation was in flight
    SEEN_TARGET_AFTER = 1 << 2,  // one had just ended
    SEEN_CONTROLLER_APART = 1 << 3,
    SEEN_CONTROLLER_DURING = 1 << 4,
    SEEN_CONTROLLER_AFTER = 1 << 5,
    // These two only while a pause could have held the thread:
    SEEN_WORKER = 1 << 6, // the target was a worker or its carrier, not a thread of the VM's own
    SEEN_LOCKED = 1 << 7, // a worker or a controller held one of the VM's mutexes

    SEEN_TARGET = SEEN_TARGET_APART | SEEN_TARGET_DURING | SEEN_TARGET_AFTER,
    SEEN_CONTROLLER = SEEN_CONTROLLER_APART | SEEN_CONTROLLER_DURING | SEEN_CONTROLLER_AFTER,
    SEEN_DURING = SEEN_TARGET_DURING | SEEN_CONTROLLER_DURING,
    SEEN_AFTER = SEEN_TARGET_AFTER | SEEN_CONTROLLER_AFTER,
};

// The entry of one function. The offset and the owner are enough: on x86-64, with a `length` of 0
// the first instruction is stepped where it stands, which is slower.
typedef struct {
    uint32_t offset;     // the symbol's value, as nm prints it
    uint16_t owner;      // the index of its rule or candidate
    uint8_t length;      // of the first instruction, if a copy of it can run elsewhere
    uint8_t relative_at; // where it holds a 32-bit distance from its own end; 0 is nowhere
    uint8_t library;     // 0 is libjvm.so, and the agents under test follow
} pause_site;

typedef struct {
    _Atomic uint32_t hits;  // those that met the rule's `role` and `after`
    _Atomic uint32_t fires; // those that also met `nth` and `one_in`
} pause_count;

typedef struct {
    // Written once for a libjvm.so.
    uint64_t code_size; // of its executable segment, to refuse another build; 0 is unchecked
    uint32_t agent_count;
    char agents[MAX_AGENTS][PATH_MAX];
    uint32_t crash_site_count;
    uint32_t candidate_count;
    uint32_t watch_site_count;
    pause_site crash_sites[PAUSE_MAX_CRASH_SITES]; // VMError::report_and_die: removes every trap
    pause_site watch_sites[PAUSE_MAX_WATCH_SITES];

    // Written for each trial.
    uint64_t seed;
    uint32_t watch;
    bool varies_times; // a hold then takes from half of its time to all of it
    uint32_t rule_count;
    uint32_t rule_site_count;
    plan_pause rules[PAUSE_MAX_RULES];
    pause_site rule_sites[PAUSE_MAX_RULE_SITES];

    // The driver may set these while the agent is disarmed: candidates that no trial watches.
    bool unwatched[PAUSE_MAX_CANDIDATES];

    // Either side sets it to end a trial's pauses. Their traps then go at their next hit.
    _Atomic bool rules_ended;
    _Atomic uint64_t deadline; // in monotonic nanoseconds; they end then too, unless it is 0

    // Results, which outlive a crash. The last two are valid only if the trial watched.
    pause_count counts[PAUSE_MAX_RULES];
    _Atomic uint8_t seen[PAUSE_MAX_CANDIDATES]; // SEEN bits; 0 is not reached
    _Atomic uint32_t watch_hits[PAUSE_MAX_CANDIDATES];
} pause_table;
