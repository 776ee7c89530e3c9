#include "fuzz/diagnose/explain/trials.h"

#include "fuzz/base/duration.h"
#include "fuzz/diagnose/replay/reproduce.h"
#include "fuzz/diagnose/replay/simplify.h"
#include "fuzz/plan/format/tables.h"

enum {
    ENOUGH_FAILING = 24,
    ENOUGH_PASSING = 60,
    FEW_PASSING = 12,
    TRIALS_OF_VARIANT = 8,
    FIRST_TRIALS = 12,

    HOT_ONE_IN = 32, // of the calls in a log
};

typedef struct {
    const plan *plan;
    const record *cause;
    recorded_trials *result;
    uint32_t watch;
    unsigned trials;
    uint64_t hits;
    uint64_t checks;
    turn_tally *own; // passing trials of the same plan
    turn_tally *of_baseline;
    unsigned baseline_failures;
} recorder;

void recorded_trials_clear(recorded_trials *self) {
    g_clear_pointer(&self->failing, g_ptr_array_unref);
    g_clear_pointer(&self->stand_ins, g_ptr_array_unref);
    g_clear_pointer(&self->passing.turns, turn_tally_free);
}

static void add_passing(turn_tally *sum, const recording *trial) {
    g_autoptr(turn_tally) turns = turn_tally_of(trial);
    turn_tally_add(sum, turns);
}

// A trial that has judged nothing may only have missed the place.
static recording *take_if_passing(const runner *in, const plan *wanted) {
    const check_count *counts = &in->verdict.counts[signature_invariant(wanted->expect.signature)];
    return counts->judged + counts->refused > 0 && counts->violated == 0 &&
                   in->evidence.ending <= ENDING_EXITED
               ? recording_take(in, NULL)
               : NULL;
}

// Traps slow the VM down, so some trials give it that much more time.
static bool run_recorded(runner *in, const plan *wanted, uint32_t watch, unsigned serial,
                         GError **error) {
    static const uint32_t factors[] = {4, 1, 12};
    uint32_t factor = factors[serial % G_N_ELEMENTS(factors)];
    plan slowed = *wanted;
    for (plan_script *script = slowed.scripts; script < slowed.scripts + slowed.script_count;
         script++) {
        for (plan_step *step = script->steps; step < script->steps + script->step_count; step++) {
            if (operation_rows[step->operation].traits & TAKES_TIME) {
                step->value = MIN(step->value * factor, MAX_STEP_TIME);
            }
        }
    }
    for (uint32_t i = 0; i < slowed.pause_count; i++) {
        slowed.pauses[i].time = MIN(slowed.pauses[i].time * factor, MAX_STEP_TIME);
    }
    in->time_limit = factor == 1 ? 0 : factor * (uint32_t)(10 * MILLISECOND);
    bool done = runner_trial(in, &slowed, watch, error);
    in->time_limit = 0;
    return done;
}

static bool is_log_cut(const runner *in) {
    const channel *shared = in->jvm->shared;
    return shared->calls.count >= CALL_LOG_CAPACITY || !watch_logs_calls(shared->pauses.watch);
}

static bool shows_cause(const runner *in, const recording *trial) {
    return !is_log_cut(in) || (trial->calls->len > 0 &&
                               trial->cause <= recording_call(trial, trial->calls->len - 1)->time);
}

// A few functions, such as those of a heap walk, can use up the log or its time before the fault
// shows. Returns whether it has left any out, which makes the trials so far unlike the later ones.
static bool leave_out_hot_functions(const runner *in) {
    const channel *shared = in->jvm->shared;
    bool has_changed = false;

    for (unsigned i = 0; in->watched && is_log_cut(in) && i < symbols_candidate_count(in->symbols);
         i++) {
        if (shared->pauses.watch_hits[i] >
            MAX(shared->calls.count / HOT_ONE_IN, HOT_ONE_IN * HOT_ONE_IN)) {
            has_changed |= g_hash_table_add(in->unwatched, symbols_candidate(in->symbols, i)->name);
        }
    }
    return has_changed;
}

static bool record_own(recorder *self, runner *in, GError **error) {
    retire_if_old(in, self->plan);
    if (!run_recorded(in, self->plan, self->watch, self->trials, error)) {
        return false;
    }
    if (self->trials < FIRST_TRIALS && leave_out_hot_functions(in)) {
        g_ptr_array_set_size(self->result->failing, 0);
        turn_tally_reset(self->own);
        turn_tally_reset(self->of_baseline);
        return true;
    }
    const violation *found = runner_violation(in, &self->plan->expect);
    recording *trial = found != NULL ? recording_take(in, found) : take_if_passing(in, self->plan);
    if (trial != NULL && found != NULL && shows_cause(in, trial) &&
        self->result->failing->len < ENOUGH_FAILING) {
        g_ptr_array_add(self->result->failing, g_steal_pointer(&trial));
        self->hits += in->verdict.counts[found->invariant].violated;
        self->checks += in->verdict.counts[found->invariant].judged;
    } else if (trial != NULL && found == NULL) {
        add_passing(self->own, trial);
    }
    g_clear_pointer(&trial, recording_free);
    if (found == NULL && self->result->stand_ins->len < FEW_PASSING &&
        (trial = recording_take_as_if(in, self->cause)) != NULL) {
        g_ptr_array_add(self->result->stand_ins, trial);
    }
    return true;
}

// Its JVMs are as old as the other build's, since a young one runs much that an old one does not.
static bool record_baseline(recorder *self, runner *baseline, const runner *in, GError **error) {
    if (in->age == 0) {
        runner_retire(baseline);
    }
    if (!run_recorded(baseline, self->plan, self->watch, self->trials, error)) {
        return false;
    }
    bool fails = runner_violation(baseline, &self->plan->expect) != NULL;
    g_autoptr(recording) trial =
        fails || baseline->verdict.inconclusive ? NULL : recording_take(baseline, NULL);
    self->baseline_failures += fails;
    if (trial != NULL) {
        add_passing(self->of_baseline, trial);
    }
    return true;
}

// Adds the trials of a simpler plan, unless one of them fails.
static bool record_variant(recorder *self, runner *in, const plan *variant, int64_t until,
                           GError **error) {
    g_autoptr(GPtrArray) passed = g_ptr_array_new_with_free_func((GDestroyNotify)recording_free);
    runner_retire(in);
    for (unsigned i = 0; i < TRIALS_OF_VARIANT && monotonic_now() < until; i++) {
        if (!run_recorded(in, variant, self->watch, i, error)) {
            return false;
        }
        if (runner_violation(in, &self->plan->expect) != NULL) {
            return true;
        }
        recording *trial = take_if_passing(in, self->plan);
        if (trial != NULL) {
            g_ptr_array_add(passed, trial);
        }
    }
    for (guint i = 0; i < passed->len; i++) {
        add_passing(self->own, passed->pdata[i]);
    }
    return true;
}

// The smallest changes come last in the list, and are the nearest.
static bool record_variants(recorder *self, runner *in, int64_t until, GError **error) {
    g_autoptr(GArray) variants = simplifications_of(self->plan);
    for (guint i = variants->len;
         i-- > 0 && monotonic_now() < until && !in->options.interrupted();) {
        if (!record_variant(self, in, &g_array_index(variants, plan, i), until, error)) {
            return false;
        }
    }
    return true;
}

bool trials_record(runner *in, runner *baseline, const plan *wanted, const record *cause,
                   uint32_t watch, int64_t until, recorded_trials *result, GError **error) {
    g_autoptr(turn_tally) own = turn_tally_new();
    g_autoptr(turn_tally) of_baseline = turn_tally_new();
    *result = (recorded_trials){
        .failing = g_ptr_array_new_with_free_func((GDestroyNotify)recording_free),
        .stand_ins = g_ptr_array_new_with_free_func((GDestroyNotify)recording_free)};
    recorder self = {.plan = wanted,
                     .cause = cause,
                     .watch = watch,
                     .result = result,
                     .own = own,
                     .of_baseline = of_baseline};
    int64_t patience = until - monotonic_now();
    int64_t own_end = until - (patience / 4);
    runner_retire(in);
    for (; (result->failing->len < ENOUGH_FAILING || self.trials < ENOUGH_PASSING) &&
           monotonic_now() < (result->failing->len == 0 ? own_end - patience / 3 : own_end) &&
           !in->options.interrupted();
         self.trials++) {
        if (!record_own(&self, in, error) ||
            (baseline != NULL &&
             (self.trials < 2 * ENOUGH_PASSING ||
              (in->age == 0 && of_baseline->young_trials < FEW_PASSING)) &&
             !record_baseline(&self, baseline, in, error))) {
            return false;
        }
    }
    result->failing_share = (double)self.hits / (double)MAX(self.checks, 1);
    result->baseline_fails = self.baseline_failures > result->failing->len / 3;
    result->passing.is_other_build = of_baseline->trials > 0 && !result->baseline_fails;
    result->passing.name = result->passing.is_other_build ? "on the baseline"
                           : own->trials < FEW_PASSING    ? "that pass with one ingredient less"
                                                          : "passing ones";
    if (!result->passing.is_other_build && own->trials < FEW_PASSING && result->failing->len > 0 &&
        !record_variants(&self, in, until, error)) {
        return false;
    }
    result->passing.turns =
        result->passing.is_other_build ? g_steal_pointer(&of_baseline) : g_steal_pointer(&own);
    return true;
}
