// A run: jobs that share one corpus and one set of findings, over one or more JDKs.
#pragma once

#include "fuzz/judge/baseline/comparison.h"
#include "fuzz/judge/known/known.h"
#include "fuzz/plan/generate/aim.h"
#include "fuzz/plan/generate/targets.h"
#include "fuzz/report/findings/store.h"
#include "fuzz/run/search/coverage.h"
#include "fuzz/run/search/heuristics.h"
#include "fuzz/run/search/lookalikes.h"
#include "fuzz/run/search/unexcused.h"

typedef struct campaign campaign;

// Chooses and runs plans until the run is over.
typedef bool job_function(campaign *run, uint64_t seed, GError **error);

typedef struct {
    char *id;
    GArray *plans; // those that the regression pass may try
} target_bug;

typedef struct {
    job_function *job;
    const fuzz_target *target;
    GPtrArray *jdks; // with a baseline, in the order of build_side
    uint64_t shards;
    runner_options runner;
    uint64_t seed;
    int64_t started; // when the command did
    int64_t duration;
    unsigned jobs;
    bool feedback;
    uint32_t without; // bits of heuristic
    bool fail_fast;
    const char *until;           // a bug of `catalogue`, or NULL
    const known_list *catalogue; // as `known`, but the shipped list under --known none
    const known_list *known;
    GArray *corpus; // of plan; it grows
    guint openings; // how many of its plans each JDK begins with, in order
    GArray *bugs;   // of target_bug: those that fit the target
    store *store;
    // Once a finding is stored or, with a baseline, has regressed. One call at a time.
    void (*announce)(const finding *found, void *listener);
    void *listener;
} campaign_options;

// What the run has learnt about one JDK.
typedef struct {
    jdk *jdk;
    guint next_opening;
    uint64_t trials;
    wide_set judged; // invariants
    int64_t spent;
    guint next_bug; // of the regression pass
    int64_t spent_on_bugs;
    GHashTable *bugs_tried; // what came of each
    GHashTable *answers;    // with a baseline: trials by call, state and result
    uint8_t coverage[COVERAGE_SLOTS];
    aim_tries tries;
    unexcused *unexcused;
    lookalikes *lookalikes;
    GHashTable *bugs_seen; // the known bugs that fired on it
} jdk_state;

typedef struct {
    uint64_t judged;
    uint64_t violated;
    uint64_t inconclusive;
} invariant_total;

struct campaign {
    campaign_options options;
    comparison *comparison; // NULL without a baseline
    atomic_bool stopping;
    atomic_bool has_its_answer; // to --until or --fail-fast

    GMutex lock; // guards all below
    GCond job_ended;
    unsigned jobs_running;
    GError *failure;
    jdk_state *jdk_states;
    guint plans_saved;
    GHashTable *signatures;
    GHashTable *announced;
    json_t *undecided; // sentences on findings that could not be told from a known bug
    uint64_t trials;
    uint64_t inconclusive;
    uint64_t jvms;
    uint64_t calls[OP_COUNT];
    invariant_total invariants[INVARIANT_COUNT];
    uint64_t stop_results[2][STOP_SITUATION_COUNT][RESULT_CODES];
    json_t *history;
    int64_t history_step;
};

campaign *campaign_start(const campaign_options *options);

// Starts a job in the place of the caller's, which has to wait for seconds and must then end. False
// if too many are waiting already.
bool campaign_relieve(campaign *self, uint64_t seed);

// Waits at most this long, and returns whether the jobs have ended.
bool campaign_wait(campaign *self, int64_t time);

// Stops the jobs. Takes the error, which may be NULL.
void campaign_stop(campaign *self, GError *failure);

// Call it once the jobs have ended.
void campaign_free(campaign *self);

bool campaign_is_over(const campaign *self);

// The time since the command started.
int64_t campaign_elapsed(const campaign *self);

static inline build_side campaign_side(const campaign *self, const jdk_state *where) {
    return where == self->jdk_states ? SIDE_NEW : SIDE_BASELINE;
}
