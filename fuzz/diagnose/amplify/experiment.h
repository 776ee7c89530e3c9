// Runs of the user's command, as the search sees them.
#pragma once

#include "fuzz/run/symbols/symbols.h"

#include <glib.h>
#include <string.h>

enum {
    TRAP_COST = 3000, // nanoseconds that a hit takes even if it does not pause
    MOST_AT_ONCE = 16,
};

// Strings here are interned.
typedef struct {
    unsigned count;
    const char *jvm; // the main class or jar of the JVMs to pause, or NULL for all
    plan_pause pauses[PAUSE_MAX_RULES];
} pause_set;

typedef struct {
    const char *signature; // NULL if the run passed
    bool is_timeout;       // the failure says only that something took too long
    int64_t time;
    uint32_t hits[PAUSE_MAX_RULES];
    uint32_t fires[PAUSE_MAX_RULES];
} run_result;

typedef struct {
    const pause_set *pauses;
    run_result result;
} test_run;

// Where a pause can go: a function of the VM or of the test's library, or a place in Java code.
typedef struct {
    const char *name;
    const char *jvm;
    uint32_t hits;        // in one run, roughly
    uint32_t line_before; // of a place in Java code
    bool is_shared;       // the same: several threads came by
    bool is_proven;       // a pause here has brought some bug out before
    bool is_likely;       // and this JDK has that bug
} reached_place;

static inline bool is_java_place(const char *name) {
    return strchr(name, '.') != NULL && !g_str_has_prefix(name, AGENT_PREFIX);
}

static inline bool is_tests_own_place(const char *name) {
    return is_java_place(name) || g_str_has_prefix(name, AGENT_PREFIX);
}

typedef struct {
    void *context;
    unsigned width; // how many runs can go on at once
    // Makes the runs, each for at most `limit`. False, with no results, when all must stop.
    bool (*run)(void *context, test_run *runs, unsigned count, int64_t limit);
    // Likewise, and appends a reached_place for each place that ran.
    bool (*survey)(void *context, int64_t limit, GArray *reached);
    // Runs once, and appends the Java stacks at which threads were held, each a GStrv of frames.
    bool (*witness)(void *context, const pause_set *pauses, int64_t limit, GPtrArray *stacks);
    // Tells the user what is going on.
    void (*say)(void *context, const char *news);
} experiment;
