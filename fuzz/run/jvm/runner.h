// Runs plans, one trial at a time, in a JVM that it keeps warm, and has each trial judged. It
// replaces the JVM when the settings change, and after a crash, a hang or a spoilt trial. For a
// plan with does=program, one run of the user's command takes the place of that JVM.
#pragma once

#include "fuzz/base/duration.h"
#include "fuzz/judge/check/check.h"
#include "fuzz/run/jvm/command.h"

typedef struct {
    launch_extras extras;
    bool pauses;        // a plan's pauses hold threads
    bool watches;       // traps may record which VM functions run
    bool watches_all;   // and stay on every candidate in every trial, to show that they do no harm
    const char *folder; // the JVMs' working directory; NULL is a temporary one
    bool (*interrupted)(void); // cuts a long wait short
} runner_options;

// What is known of a crash or a hang. Each text may be NULL.
typedef struct {
    char *crash_log;
    char *all_stacks;
    char *stack;        // of the thread at fault, one function a line
    bool passes_agent;  // an agent under test is on that stack
    bool is_outside_vm; // the fault lies in another library

    // Only where the evidence is too poor for a whole signature:
    char *missing; // what is, and how to get it
    char *stem;    // how the whole signature would begin
    char *place;   // tells this place from others on the same JDK
} jvm_death;

// One thread creates, uses and frees a runner.
typedef struct {
    jdk *jdk;
    runner_options options;
    uint64_t random;
    uint64_t jvms_started;
    uint32_t time_limit;   // of the next trials, as in the channel
    GHashTable *unwatched; // the caller may set it: names of functions that are to get no trap
    void (*before_long_wait)(void *listener); // for a hang to be confirmed; may be NULL
    void *listener;

    jvm_process *jvm; // stays, with its trace, until the next trial, even if it is of no more use
    bool jvm_is_spent;
    int64_t ready_at;
    vm_symbols *symbols; // once a pause table has been prepared

    user_command *command;    // or NULL; it then owns the JVM
    bool has_virtual_threads; // one of its JVMs has started some
    unsigned turns;
    int64_t rest_until;

    // Of the last trial.
    int64_t age;  // of the JVM, before it
    int64_t cost; // its time, with any start of a JVM
    plan plan;    // as adapted to the JDK
    trial_evidence evidence;
    verdict verdict;
    bool watched;      // the pause table holds its coverage
    uint64_t unplaced; // a bit for each of its pauses that had no trap
    off_t output_before_trial;
    jvm_death death;
} runner;

runner *runner_new(jdk *target, const runner_options *options, uint64_t seed);
void runner_free(runner *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(runner, runner_free)

// Fails only for the user's fault or the harness's. `watch` is as in a pause table.
bool runner_trial(runner *self, const plan *wanted, uint32_t watch, GError **error);

// The next trial gets a new JVM.
void runner_retire(runner *self);

// The same, and the present one ends now, with its trace.
void runner_release(runner *self);

// How long the JVM has been running trials; 0 if the next trial needs a new one.
static inline int64_t runner_age(const runner *self) {
    return self->jvm == NULL || self->jvm_is_spent ? 0 : monotonic_now() - self->ready_at;
}

// The last trial's violation that shows what is expected, or NULL. A crash or a hang whose evidence
// is too poor for a signature does so if nothing speaks against it.
const violation *runner_violation(const runner *self, const expectation *wanted);

// Whether the violation is the last trial's crash or hang, and could not be given a whole
// signature.
bool runner_lacks_evidence(const runner *self, const violation *found);

// A bit for each of the last trial's pauses whose function a thread reached in its role.
uint64_t runner_pauses_reached(const runner *self);
