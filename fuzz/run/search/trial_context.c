#include "fuzz/run/search/trial_context.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/format/edit.h"
#include "fuzz/plan/generate/program.h"
#include "fuzz/run/search/answers.h"
#include "fuzz/run/search/totals.h"

void trial_context_open(trial_context *self, campaign *run, jdk_state *where, uint64_t seed) {
    self->run = run;
    self->where = where;
    self->runner = runner_new(where->jdk, &run->options.runner, seed);
    self->history = g_array_new(false, false, sizeof(past_plan));
}

void trial_context_close(trial_context *self) {
    runner_free(self->runner);
    g_array_unref(self->history);
}

// The user's Runnable stands in for every behaviour. No stop may land in it.
void trial_context_take_plan(trial_context *self, plan *subject) {
    enum {
        LONGEST_HISTORY = 500
    };
    const runner_options *options = &self->run->options.runner;
    bool has_scenario = options->extras.scenario_path != NULL;
    for (uint32_t i = 0; i < subject->worker_count; i++) {
        wide_set built_in = BUILT_IN(subject->workers[i].behaviours);
        subject->workers[i].behaviours = has_scenario    ? DOES(SCENARIO)
                                         : built_in != 0 ? built_in
                                                         : DOES(TINY);
    }
    subject->wild &= !has_scenario;
    if (options->extras.command != NULL) {
        program_adapt(subject, true);
    }
    subject->given = 0;
    subject->pause_count = options->pauses ? subject->pause_count : 0;
    subject->warmup_ms = 0;
    subject->expect = (expectation){0};
    plan_remove_empty_scripts(subject);
    if (self->history->len == LONGEST_HISTORY) {
        g_array_remove_range(self->history, 0, LONGEST_HISTORY / 2);
    }
    g_array_append_vals(self->history,
                        &(past_plan){.plan = *subject, .time_limit = self->runner->time_limit}, 1);
}

void trial_context_count(trial_context *self) {
    runner *source = self->runner;
    jdk_state *where = self->where;
    g_array_index(self->history, past_plan, self->history->len - 1).trials++;
    // Another job works while this one waits for a hang to be confirmed.
    int64_t share = source->jvm_is_spent ? MIN(source->cost, SECOND) : source->cost;
    self->spent += share;
    g_mutex_lock(&self->run->lock);
    self->run->jvms += source->jvms_started - self->jvms;
    self->jvms = source->jvms_started;
    where->spent += share;
    totals_add(self->run, where, &source->verdict);
    if (self->run->comparison != NULL && self->is_paired) {
        answers_add(where->answers, &source->verdict);
    }
    unexcused_add(where->unexcused, &source->plan, &source->verdict);
    unsigned added = coverage_mark(where->coverage, source);
    if (!source->jvm_is_spent || source->evidence.ending == ENDING_EXITED) {
        self->novelty += added;
    }
    g_mutex_unlock(&self->run->lock);
}

bool trial_context_run(trial_context *self, const plan *subject, uint32_t watch, GError **error) {
    runner *source = self->runner;
    if (!runner_trial(source, subject, watch, error)) {
        return false;
    }
    trial_context_count(self);
    if (source->watched && watch == AIM_WATCH) {
        aims_from_trial(&self->aims, source->symbols, &source->jvm->shared->pauses);
    }
    return true;
}
