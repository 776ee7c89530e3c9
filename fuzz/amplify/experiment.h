// One run of the user's command, as the search sees it.
#pragma once

#include "fuzz/trace/pause_table.h"

#include <glib.h>

enum {
    TRAP_COST = 3000, // nanoseconds that a hit takes even if it does not pause
};

typedef struct {
    unsigned count;
    plan_pause pauses[PAUSE_MAX_RULES];
} pause_set;

typedef struct {
    const char *signature; // interned; NULL if the run passed
    bool is_timeout;       // the failure says only that something took too long
    int64_t time;
    uint32_t hits[PAUSE_MAX_RULES];
    uint32_t fires[PAUSE_MAX_RULES];
} run_result;

typedef struct {
    const char *name;
    uint32_t hits; // in one run, roughly
} reached_function;

typedef struct {
    void *context;
    // Runs the command, for at most `limit`. False, with no result, when all must stop.
    bool (*run)(void *context, const pause_set *pauses, int64_t limit, run_result *result);
    // Likewise, and appends a reached_function for each new pausable function that ran.
    bool (*survey)(void *context, int64_t limit, GArray *reached);
    // Tells the user what is going on.
    void (*say)(void *context, const char *news);
} experiment;
