#include "fuzz/run/jvm/runner.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/format/random.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/run/jvm/ending.h"
#include "fuzz/run/jvm/program.h"
#include "fuzz/run/jvm/startup.h"
#include "fuzz/run/jvm/watchdog.h"

#include <string.h>

runner *runner_new(jdk *target, const runner_options *options, uint64_t seed) {
    runner *self = g_new0(runner, 1);
    self->jdk = target;
    self->options = *options;
    self->random = seed;
    return self;
}

void runner_free(runner *self) {
    runner_release(self);
    ending_forget(self);
    g_free(self);
}

void runner_retire(runner *self) {
    self->jvm_is_spent = true;
}

void runner_release(runner *self) {
    self->jvm = self->command == NULL ? self->jvm : NULL;
    g_clear_pointer(&self->command, command_free);
    g_clear_pointer(&self->jvm, process_free);
}

bool runner_lacks_evidence(const runner *self, const violation *found) {
    return self->death.missing != NULL &&
           (found->invariant == INVARIANT_VM_CRASH || found->invariant == INVARIANT_VM_HANG);
}

const violation *runner_violation(const runner *self, const expectation *wanted) {
    for (uint32_t i = 0; i < self->verdict.violation_count; i++) {
        const violation *found = &self->verdict.violations[i];
        expectation rest = *wanted;
        if (runner_lacks_evidence(self, found) &&
            g_str_has_prefix(wanted->signature, self->death.stem)) {
            g_strlcpy(rest.signature, "*", sizeof rest.signature);
        }
        if (violation_shows(found, wanted) || violation_shows(found, &rest)) {
            return found;
        }
    }
    return NULL;
}

uint64_t runner_pauses_reached(const runner *self) {
    const pause_table *table = &self->jvm->shared->pauses;
    uint64_t reached = 0;
    for (uint32_t i = 0; i < MIN(table->rule_count, self->plan.pause_count); i++) {
        reached |= (uint64_t)(table->counts[i].hits > 0) << i;
    }
    return reached;
}

// Symbols are read only when first needed, since a run's first finding may need none.
static void fill_pause_table(runner *self, uint32_t watch) {
    channel *shared = self->jvm->shared;
    uint32_t pause_count = self->options.pauses ? self->plan.pause_count : 0;
    watch = self->options.watches_all && !watch_logs_calls(watch) ? WATCH_ALWAYS
            : self->options.watches                               ? watch
                                                                  : WATCH_OFF;
    pause_count = self->jdk->dies_of_traps ? 0 : pause_count;
    watch = self->jdk->dies_of_traps ? WATCH_OFF : watch;
    if (!self->jvm->has_symbols && pause_count == 0 && watch == WATCH_OFF) {
        return;
    }
    if (!self->jvm->has_symbols) {
        self->jvm->has_symbols = true;
        self->symbols = jdk_symbols(self->jdk, shared->libjvm);
        symbols_prepare_table(self->symbols, &shared->pauses);
    }
    const char *obstacle = symbols_why_no_pauses(self->symbols);
    if (obstacle != NULL || shared->no_pauses[0] != '\0') {
        jdk_skip(self->jdk, "pauses, because %.127s",
                 obstacle != NULL ? obstacle : shared->no_pauses);
        watch = WATCH_OFF;
    }
    self->unplaced = symbols_fill_table(self->symbols, &shared->pauses, self->plan.pauses,
                                        pause_count, random_next(&self->random), watch);
    self->watched = watch != WATCH_OFF;
    for (unsigned i = 0; self->unwatched != NULL && i < shared->pauses.candidate_count; i++) {
        shared->pauses.unwatched[i] =
            g_hash_table_contains(self->unwatched, symbols_candidate(self->symbols, i)->name);
    }
}

static void note_lacking_capabilities(runner *self) {
    // A controller that attaches late is refused much that its JDK has.
    capability_set lacking =
        self->plan.jvm.load == LOAD_LATE ? 0 : self->jvm->shared->capabilities_lacking;
    jdk_lack_capabilities(self->jdk, lacking & self->plan.jvm.capabilities);
}

// Sets `is_judged` where there is a verdict already, and no trial is to follow.
static bool get_jvm(runner *self, bool keeps_settings, bool *is_judged, GError **error) {
    bool in_program = plan_runs_program(&self->plan);
    if (self->jvm_is_spent || !keeps_settings || in_program != (self->command != NULL)) {
        runner_release(self);
    }
    self->jvm_is_spent = false;
    if (in_program) {
        return program_choose_jvm(self, is_judged, error);
    }
    if (self->jvm == NULL && !startup_launch(self, error)) {
        return false;
    }
    *is_judged = self->jvm->ended || self->plan.jvm.load == LOAD_FAILING;
    return !*is_judged || watchdog_judge_launch(self, error);
}

static bool run_trial(runner *self, const plan *wanted, uint32_t watch, GError **error) {
    jvm_settings running = self->plan.jvm;
    self->plan = *wanted;
    jdk_adapt_plan(self->jdk, &self->plan);
    ending_forget(self);
    self->unplaced = 0;
    self->watched = false;
    bool is_judged = false;
    if (!get_jvm(self, memcmp(&running, &self->plan.jvm, sizeof running) == 0, &is_judged, error)) {
        return false;
    }
    if (is_judged) {
        return true;
    }
    note_lacking_capabilities(self);
    channel *shared = self->jvm->shared;
    shared->plan = self->plan;
    shared->time_limit = self->time_limit;
    trace_restart(&shared->trace);
    memset(shared->calls.calls, 0, MIN(shared->calls.count, CALL_LOG_CAPACITY) * sizeof(vm_call));
    shared->calls.count = 0;
    fill_pause_table(self, watch);
    self->output_before_trial = process_output_size(self->jvm);
    int64_t start = monotonic_now();
    process_give_turn(self->jvm);
    bool judged = watchdog_see_through(self, error);
    program_rest(self, monotonic_now() - start);
    self->jvm_is_spent |= shared->spent;
    return judged;
}

bool runner_trial(runner *self, const plan *wanted, uint32_t watch, GError **error) {
    int64_t start = monotonic_now();
    self->age = runner_age(self);
    bool judged = run_trial(self, wanted, watch, error);
    self->cost = monotonic_now() - start;
    return judged;
}
