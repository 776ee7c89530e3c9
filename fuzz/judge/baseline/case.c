#include "fuzz/judge/baseline/case.h"

#include "fuzz/base/duration.h"

#include "fuzz/diagnose/replay/reproduce.h"
#include "fuzz/plan/format/random.h"

#include <limits.h>

enum {
    FIRST_TRIALS = 6,
    MOST_TRIALS = 100000,
    ENOUGH_HITS = 30,
    ENOUGH_DEATHS = 4,
};

static char *first_loss(jdk *build, const plan *shown) {
    g_autofree char *obstacle = jdk_cannot_run(build, shown);
    g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(g_free);
    jdk_add_departures(build, shown, reasons);
    const char *reason = obstacle != NULL ? obstacle : reasons->len > 0 ? reasons->pdata[0] : NULL;
    return reason == NULL ? NULL : g_strdup_printf("on JDK %s, %s", build->version_text, reason);
}

comparison_case *case_new(const char *signature, const plan *shown, jdk *const builds[SIDE_COUNT]) {
    comparison_case *self = g_new0(comparison_case, 1);
    self->signature = g_strdup(signature);
    self->plan = *shown;
    for (unsigned side = 0; side < SIDE_COUNT; side++) {
        self->loss = self->loss != NULL ? self->loss : first_loss(builds[side], shown);
        jdk_adapt_plan(builds[side], &self->plan);
        jdk_remove_foreign_steps(builds[side], &self->plan);
    }
    // Another build may inline otherwise, and so give the same crash or hang another signature.
    invariant_id invariant = signature_invariant(signature);
    self->plan.expect = (expectation){0};
    if (invariant <= INVARIANT_VM_HANG) {
        g_snprintf(self->plan.expect.signature, MAX_SIGNATURE, "%s*",
                   invariant_rows[invariant].name);
    } else {
        g_strlcpy(self->plan.expect.signature, signature, MAX_SIGNATURE);
    }
    self->trials = FIRST_TRIALS;
    self->trials_per_jvm = UINT_MAX;
    self->enough_hits = case_is_fatal(self) ? 1 : ENOUGH_HITS;
    self->change = CHANGE_UNDECIDED;
    return self;
}

void case_free(comparison_case *self) {
    g_free(self->signature);
    g_free(self->build);
    g_free(self->seed);
    g_free(self->loss);
    g_free(self);
}

bool case_is_fatal(const comparison_case *self) {
    invariant_id invariant = signature_invariant(self->signature);
    return invariant <= INVARIANT_VM_HANG || invariant == INVARIANT_RESUME_PROGRESS;
}

hit_count case_count_trial(const comparison_case *self, const runner *in) {
    const verdict *result = &in->verdict;
    hit_count count = {0};
    for (const violation *each = result->violations;
         each < result->violations + result->violation_count; each++) {
        count.hits += violation_shows(each, &self->plan.expect) ? each->count : 0;
    }
    bool is_whole = !result->inconclusive && in->evidence.ending != ENDING_CRASHED &&
                    in->evidence.ending != ENDING_HUNG;
    if (count.hits > 0 || is_whole) {
        const check_count *judged = &result->counts[signature_invariant(self->signature)];
        count.checks =
            MAX(case_is_fatal(self) ? 0 : judged->judged + judged->refused, MAX(count.hits, 1));
    }
    return count;
}

void case_add_pair(comparison_case *self, const hit_count pair[SIDE_COUNT], int64_t time,
                   uint64_t *random) {
    enum {
        HITS_FOR_A_RATE = 12,
        YOUNG_JVMS_ONE_IN = 3,
        YOUNG_JVMS = 8,
    };
    sequential_add(&self->test, pair);
    self->change = sequential_decide(&self->test, self->risk);
    // One hit tells a build that has the finding from one that lacks it, but rates need more.
    bool compares_rates =
        self->test.sums[SIDE_NEW].hits > 0 && self->test.sums[SIDE_BASELINE].hits > 0;
    self->enough_hits = !compares_rates ? 1 : case_is_fatal(self) ? ENOUGH_DEATHS : ENOUGH_HITS;
    uint64_t hits = MAX(pair[SIDE_NEW].hits, pair[SIDE_BASELINE].hits);
    self->pairs_with_hits += hits > 0;
    if (hits >= (compares_rates ? MIN(HITS_FOR_A_RATE, self->enough_hits) : 1)) {
        self->trials -= (self->trials + 4) / 8;
        return;
    }
    self->trials = MIN(time < 3 * SECOND ? 2 * self->trials : self->trials, MOST_TRIALS);
    // Some bugs show only in a young JVM.
    if (hits == 0) {
        self->trials_per_jvm = random_one_in(random, YOUNG_JVMS_ONE_IN)
                                   ? MAX(self->trials / YOUNG_JVMS, FIRST_TRIALS)
                                   : UINT_MAX;
    }
}

double case_pair_seconds(const comparison_case *self) {
    int64_t guess = 200 * MILLISECOND + 2 * MIN(self->first_cost, SECOND);
    return (double)(self->spent + guess) / SECOND / (self->pairs_with_hits + 1);
}

measured_change case_change(const comparison_case *self) {
    return (measured_change){self->change,
                             {self->test.sums[SIDE_NEW], self->test.sums[SIDE_BASELINE]}};
}
