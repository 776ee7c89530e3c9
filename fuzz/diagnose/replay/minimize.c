#include "fuzz/diagnose/replay/minimize.h"

#include "fuzz/base/duration.h"
#include "fuzz/diagnose/replay/simplify.h"
#include "fuzz/plan/format/random.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/format/text.h"
#include "fuzz/plan/generate/aim.h"
#include "fuzz/plan/generate/compose.h"
#include "fuzz/plan/generate/generate.h"

enum {
    MEASURED_RUNS = 10,
    HITS_TO_ACCEPT = 3, // one lucky hit would let the rate sink step by step
};

typedef struct {
    minimizer *outer;
    int64_t time_per_hit; // of the best plan
    GArray *accepted;     // every best plan so far, to fall back on
    GHashTable *rejected; // plans as text
    GError *failure;
} shrinking;

static bool may_go_on(const shrinking *self, int64_t until) {
    return self->failure == NULL && !self->outer->runner->options.interrupted() &&
           monotonic_now() < until;
}

static void report(shrinking *self, bool improved) {
    if (self->failure == NULL) {
        self->outer->report(self->outer, improved, &self->failure);
    }
}

static void run_once(shrinking *self, const plan *candidate, int64_t duration, measurement *total) {
    attempt last;
    if (self->failure == NULL) {
        measure_once(self->outer->runner, candidate, (attempt_options){.duration = duration}, total,
                     &last, &self->failure);
        report(self, false);
    }
}

static measurement measure(shrinking *self, const plan *candidate, int64_t until) {
    measurement total = {0};
    while (total.runs < MEASURED_RUNS && may_go_on(self, total.runs < 2 ? INT64_MAX : until)) {
        run_once(self, candidate, self->outer->run_length, &total);
    }
    return total;
}

// Whether the plan gets its hits within this time for each. It is given up as soon as it falls
// behind.
static bool keeps_pace(shrinking *self, const plan *candidate, unsigned hits, int64_t time_per_hit,
                       measurement *total) {
    *total = (measurement){0};
    self->outer->candidates++;
    while (total->hits < hits && total->hits == total->runs && may_go_on(self, INT64_MAX)) {
        run_once(self, candidate, (int64_t)(total->hits + 2) * time_per_hit - total->elapsed,
                 total);
    }
    return total->hits == hits;
}

static void accept(shrinking *self, const plan *better) {
    self->outer->best = *better;
    g_array_append_vals(self->accepted, better, 1);
    report(self, true);
}

// A plan as good as the best misses for three times the mean time to a hit once in twenty, and is
// then offered again in the next pass.
static bool shrink_once(shrinking *self, guint *position, int64_t until) {
    g_autoptr(GArray) candidates = simplifications_of(&self->outer->best);
    for (; *position < candidates->len && may_go_on(self, until); ++*position) {
        const plan *candidate = &g_array_index(candidates, plan, *position);
        measurement total;
        if (g_hash_table_add(self->rejected, plan_text(candidate)) &&
            keeps_pace(self, candidate, HITS_TO_ACCEPT, self->time_per_hit * 3 / 2, &total)) {
            self->time_per_hit =
                MIN(self->time_per_hit,
                    (3 * self->time_per_hit + measurement_time_per_hit(&total)) / 4);
            accept(self, candidate);
            return true;
        }
    }
    return false;
}

static void shrink(shrinking *self, int64_t until) {
    self->outer->phase = "shrinking";
    for (bool shrunk = true; shrunk && may_go_on(self, until);) {
        shrunk = false;
        // The candidates before this one have just failed, so a pass goes on from where it is.
        for (guint position = 0; shrink_once(self, &position, until);) {
            shrunk = true;
        }
    }
    self->outer->is_minimal = may_go_on(self, until);
}

static void retime(plan *subject, const aim_list *aims, uint64_t *random) {
    plan_script *script = &subject->scripts[random_below(random, subject->script_count)];
    plan_step *step = &script->steps[random_below(random, script->step_count)];
    if (subject->pause_count > 0 && random_one_in(random, 3)) {
        mutate_pause(&subject->pauses[random_below(random, subject->pause_count)], random);
    } else if (operation_rows[step->operation].traits & TAKES_TIME) {
        step->value = compose_value(random, step->operation);
    } else {
        aims_add_pauses(aims, subject, random);
    }
}

// Once a hit costs little more than a JVM's start, there is nothing left to gain.
static bool is_worth_tuning(const shrinking *self) {
    return self->time_per_hit > 4 * self->outer->runner->jdk->fastest_start + 100 * MILLISECOND &&
           signature_invariant(self->outer->best.expect.signature) != INVARIANT_VM_HANG;
}

static void tune(shrinking *self, int64_t until) {
    enum {
        MOST_CANDIDATES = 60
    };
    runner *in = self->outer->runner;
    self->outer->phase = "tuning";
    g_autofree aim_list *aims = g_new0(aim_list, 1);
    if (is_worth_tuning(self) && may_go_on(self, until) &&
        runner_trial(in, &self->outer->best, AIM_WATCH, &self->failure) && in->watched) {
        aims_from_trial(aims, in->symbols, &in->jvm->shared->pauses);
    }
    for (unsigned i = 0; i < MOST_CANDIDATES && is_worth_tuning(self) && may_go_on(self, until);
         i++) {
        plan candidate = self->outer->best;
        retime(&candidate, aims, &in->random);
        measurement total;
        if (keeps_pace(self, &candidate, 2 * HITS_TO_ACCEPT, self->time_per_hit / 3, &total)) {
            self->time_per_hit = (self->time_per_hit + 3 * measurement_time_per_hit(&total)) / 4;
            accept(self, &candidate);
        }
    }
}

// The first hit may need pauses that the plan lacks, and then they become part of it.
static void find_first_hit(shrinking *self, int64_t until) {
    minimizer *outer = self->outer;
    outer->phase = "reproducing";
    report(self, false);
    attempt first = {0};
    if (self->failure == NULL &&
        reproduce(outer->runner, &outer->best,
                  (attempt_options){.duration = until - monotonic_now(), .shakes = true}, &first,
                  &self->failure) &&
        first.found != NULL) {
        plan shown = outer->runner->plan;
        shown.pause_count = outer->runner->options.pauses ? shown.pause_count : 0;
        shown.expect = known_expectation(outer->known, first.found, outer->runner->jdk->version);
        // What it shrinks to must be the same bug, and not another with the same signature.
        shown.expect = outer->best.expect.signature[0] == '\0' ? shown.expect : outer->best.expect;
        outer->reproduces = true;
        outer->run_length = 5 * SECOND;
        accept(self, &shown);
    }
    outer->first = first.course;
}

// Goes back through the accepted plans until one comes back as often as the original.
static void confirm(shrinking *self) {
    minimizer *outer = self->outer;
    outer->phase = "confirming";
    for (guint back = 1;; back *= 2) {
        outer->after = measure(self, &outer->best, outer->deadline);
        bool holds =
            outer->after.hits * outer->before.runs >= outer->before.hits * outer->after.runs;
        if (holds || self->accepted->len == 1 || !may_go_on(self, INT64_MAX)) {
            return;
        }
        g_array_set_size(self->accepted, self->accepted->len - MIN(back, self->accepted->len - 1));
        outer->best = g_array_index(self->accepted, plan, self->accepted->len - 1);
        outer->is_minimal = false;
        report(self, true);
    }
}

bool minimize(minimizer *outer, GError **error) {
    g_autoptr(GArray) accepted = g_array_new(false, false, sizeof(plan));
    g_autoptr(GHashTable) rejected = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    shrinking self = {.outer = outer, .accepted = accepted, .rejected = rejected};
    int64_t start = monotonic_now();
    int64_t tenth = (outer->deadline - start) / 10;
    find_first_hit(&self, start + MIN(5 * tenth, 90 * SECOND));
    if (outer->reproduces) {
        outer->phase = "measuring";
        outer->before = measure(&self, &outer->best, monotonic_now() + tenth);
        self.time_per_hit = measurement_time_per_hit(&outer->before);
        // A slow finding makes every candidate slow, so it is tuned first.
        tune(&self, self.time_per_hit > SECOND ? start + 3 * tenth : start);
        shrink(&self, start + 7 * tenth);
        guint shrunk = accepted->len;
        tune(&self, MIN(start + 8 * tenth, monotonic_now() + 20 * SECOND));
        if (accepted->len > shrunk) {
            shrink(&self, start + 9 * tenth);
        }
        confirm(&self);
    }
    if (self.failure != NULL) {
        g_propagate_error(error, self.failure);
    }
    return self.failure == NULL;
}
