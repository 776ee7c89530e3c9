// Repeats a plan in fresh JVMs until it shows what it expects.
#pragma once

#include "fuzz/run/jvm/runner.h"

typedef struct {
    int64_t duration;
    bool shakes; // in some JVMs, also aim pauses of its own at the functions that the plan runs
    // Gets each violation that is not the one expected, while the runner holds its trial. May be
    // NULL.
    void (*on_other)(const runner *in, const violation *found, int64_t age, void *listener);
    bool (*after_trial)(void *listener); // returns whether to go on; may be NULL
    void *listener;
} attempt_options;

// How the plan ran, over any number of trials.
typedef struct {
    uint64_t trials;
    uint64_t checks;           // judgements of the expected invariant
    bool reached;              // it was judged, or legally refused, at least once
    uint64_t unplaced_pauses;  // a bit for each
    uint64_t reached_pauses;   // likewise
    uint64_t lost_jvms;        // that ended or stalled in a way that could not be judged
    char other[MAX_SIGNATURE]; // a violation that came instead, if any did
} plan_course;

typedef struct {
    const violation *found; // in the runner, which still holds that trial; or NULL
    plan_course course;
    int64_t elapsed;
    int64_t age; // of the last JVM, before its last trial
} attempt;

// Ends early when the runner's options say that it is interrupted.
bool reproduce(runner *in, const plan *wanted, attempt_options options, attempt *result,
               GError **error);

// For those who run trials of their own: has JVMs live as long as in an attempt.
void retire_if_old(runner *in, const plan *wanted);

// The pauses that have done nothing so far, as bits. One that follows another need only be placed.
uint64_t course_idle_pauses(const plan_course *self, const plan *wanted);

// The invariant that a signature begins with; INVARIANT_COUNT if it names none.
invariant_id signature_invariant(const char *signature);
