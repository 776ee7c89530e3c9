#include "fuzz/run/search/pairs.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/format/edit.h"
#include "fuzz/plan/format/random.h"

void pairs_mirror(jvm_life *life) {
    campaign *run = life->trials.run;
    runner_release(life->trials.runner);
    g_autoptr(jvm_life) mirror = life_new(life->owner, &run->jdk_states[SIDE_BASELINE]);
    mirror->span = INT64_MAX;
    mirror->trials.is_paired = true;
    const GArray *history = life->trials.history;
    for (guint i = 0; i < history->len && life_goes_on(mirror); i++) {
        past_plan each = g_array_index(history, past_plan, i);
        mirror->trials.runner->time_limit = each.time_limit;
        trial_context_take_plan(&mirror->trials, &each.plan);
        for (unsigned trial = 0; trial < each.trials && life_goes_on(mirror); trial++) {
            life_run_trial(mirror, &each.plan, WATCH_ONCE);
        }
    }
}

// A regression that shows at the last moment is still worth deciding.
static bool may_replay(const job *self) {
    const campaign *run = self->run;
    return self->failure == NULL && !run->stopping && !run->options.runner.interrupted() &&
           campaign_elapsed(run) < run->options.duration + MIN(run->options.duration, 15 * SECOND);
}

// One build's half of a pair. False if it says nothing.
static bool replay_on(job *self, build_side side, const comparison_case *replayed, hit_count *sum,
                      uint64_t *unplaced) {
    enum {
        MOST_LOST_TRIALS = 4
    };
    g_autoptr(jvm_life) life = life_new(self, &self->run->jdk_states[side]);
    runner *in = life->trials.runner;
    plan subject = replayed->plan;
    life->trials.is_replay = true;
    trial_context_take_plan(&life->trials, &subject);
    for (unsigned trials = 0, lost = 0;
         trials < replayed->trials && sum->hits < replayed->enough_hits;) {
        if (!may_replay(self) || lost > MOST_LOST_TRIALS + trials) {
            return false;
        }
        life_run_trial(life, &subject, WATCH_OFF);
        hit_count count = case_count_trial(replayed, in);
        sum->hits += count.hits;
        sum->checks += count.checks;
        *unplaced |= in->unplaced;
        lost += count.checks == 0;
        trials += count.checks > 0;
        if (trials > 0 && trials % replayed->trials_per_jvm == 0) {
            runner_retire(in);
        }
    }
    return self->failure == NULL;
}

bool pairs_replay_next(job *self) {
    campaign *run = self->run;
    int64_t start = campaign_elapsed(run);
    comparison_case *replayed =
        may_replay(self) ? comparison_begin_pair(run->comparison, start, run->options.duration)
                         : NULL;
    if (replayed == NULL) {
        return false;
    }
    hit_count pair[SIDE_COUNT] = {0};
    uint64_t unplaced = 0;
    build_side first = random_below(&self->random, SIDE_COUNT);
    bool counts = replay_on(self, first, replayed, &pair[first], &unplaced) &&
                  replay_on(self, !first, replayed, &pair[!first], &unplaced) && unplaced == 0;
    // A pause that only one build can place would make the difference by itself.
    for (uint32_t i = replayed->plan.pause_count; i-- > 0;) {
        if (unplaced >> i & 1) {
            plan_remove_pause(&replayed->plan, i);
        }
    }
    g_autoptr(finding) regressed = NULL;
    comparison_end_pair(run->comparison, replayed, counts ? pair : NULL,
                        campaign_elapsed(run) - start, &self->random, &regressed,
                        self->failure == NULL ? &self->failure : NULL);
    if (regressed != NULL) {
        g_mutex_lock(&run->lock);
        run->options.announce(regressed, run->options.listener);
        g_mutex_unlock(&run->lock);
    }
    if (regressed != NULL && run->options.fail_fast) {
        run->has_its_answer = true;
        campaign_stop(run, NULL);
    }
    return true;
}
