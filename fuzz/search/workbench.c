#include "fuzz/search/workbench.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/edit.h"
#include "fuzz/search/totals.h"

// The user's Runnable stands in for every behaviour. No stop may land in it.
void workbench_take_plan(workbench *self, plan *subject) {
    enum {
        LONGEST_HISTORY = 500
    };
    const runner_options *options = &self->run->options.runner;
    bool has_scenario = options->extras.scenario_jar != NULL;
    for (uint32_t i = 0; i < subject->worker_count; i++) {
        uint32_t built_in = subject->workers[i].behaviours & ~DOES(SCENARIO);
        subject->workers[i].behaviours = has_scenario    ? DOES(SCENARIO)
                                         : built_in != 0 ? built_in
                                                         : DOES(TINY);
    }
    subject->wild &= !has_scenario;
    subject->pause_count = options->pauses ? subject->pause_count : 0;
    subject->warmup_ms = 0;
    subject->expect = (expectation){0};
    plan_remove_empty_scripts(subject);
    if (self->history->len == LONGEST_HISTORY) {
        g_array_remove_range(self->history, 0, LONGEST_HISTORY / 2);
    }
    g_array_append_vals(self->history, subject, 1);
}

bool workbench_trial(workbench *self, const plan *subject, uint32_t watch, GError **error) {
    runner *source = self->runner;
    territory *where = self->where;
    uint64_t jvms_before = source->jvms_started;
    int64_t start = monotonic_now();
    self->age = runner_age(source);
    if (!runner_trial(source, subject, watch, error)) {
        return false;
    }
    int64_t cost = monotonic_now() - start;
    g_mutex_lock(&self->run->lock);
    self->run->jvms += source->jvms_started - jvms_before;
    where->spent += cost;
    totals_add(self->run, where, &source->verdict);
    unexcused_add(where->unexcused, &source->plan, &source->verdict);
    if (source->watched && watch == AIM_WATCH) {
        aims_from_trial(&self->aims, source->symbols, &source->jvm->shared->pauses, &where->reach);
    }
    unsigned added = coverage_mark(where->coverage, source);
    if (!source->jvm_is_spent || source->evidence.ending == ENDING_EXITED) {
        self->novelty += added;
    } else if (source->verdict.violation_count > 0 || source->verdict.inconclusive) {
        const violation *first = runner_violation(source, &(expectation){0});
        steering_blame(where->steering, first == NULL ? "" : first->signature, &source->plan,
                       cost + 2 * where->jdk->fastest_start);
    }
    g_mutex_unlock(&self->run->lock);
    return true;
}
