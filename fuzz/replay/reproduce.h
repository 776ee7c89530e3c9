// Repeats a plan in fresh JVMs until it shows what it expects.
#pragma once

#include "fuzz/jvm/runner.h"

typedef struct {
    int64_t duration;
    bool shakes; // in some JVMs, also aim pauses of its own at the functions that the plan runs
} attempt_options;

typedef struct {
    const violation *found; // in the runner, which still holds that trial; or NULL
    bool reached;           // its check was judged, or legally refused, at least once
    uint64_t trials;
    uint64_t checks; // judgements of the expected invariant
    int64_t elapsed;
    char other[MAX_SIGNATURE]; // a crash or a hang that came instead, if any did
    int64_t age;               // of the last JVM, before its last trial
} attempt;

// Ends early when the runner's options say that it is interrupted.
bool reproduce(runner *in, const plan *wanted, attempt_options options, attempt *result,
               GError **error);

// The invariant that a signature begins with; INVARIANT_COUNT if it names none.
invariant_id signature_invariant(const char *signature);
