#include "fuzz/run/search/job.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/format/random.h"
#include "fuzz/run/search/explore.h"
#include "fuzz/run/search/pairs.h"
#include "fuzz/run/search/regression_pass.h"

// Each JDK begins with the corpus's first plans, each in a fresh JVM, until it shows something or
// its warm-up time is over.
static bool play_opening(jvm_life *life) {
    enum {
        UNWATCHED_START = 250 * MILLISECOND // a first finding need not wait for the symbols
    };
    campaign *run = life->trials.run;
    jdk_state *where = life->trials.where;
    plan opening;
    g_mutex_lock(&run->lock);
    bool remains = where->next_opening < run->options.openings;
    if (remains) {
        opening = g_array_index(run->options.corpus, plan, where->next_opening++);
    }
    g_mutex_unlock(&run->lock);
    g_autofree char *obstacle = remains ? jdk_cannot_run(where->jdk, &opening) : NULL;
    if (remains && obstacle == NULL) {
        life->span = MAX(opening.warmup_ms, 10) * MILLISECOND;
        trial_context_take_plan(&life->trials, &opening);
        do {
            life_run_trial(life, &opening,
                           campaign_elapsed(run) < UNWATCHED_START ? WATCH_OFF : WATCH_ONCE);
        } while (life_goes_on(life) && life->trials.runner->verdict.violation_count == 0);
    }
    return remains;
}

// The JDK that has had the least time.
static jdk_state *choose_jdk(campaign *run) {
    jdk_state *least = run->jdk_states;
    g_mutex_lock(&run->lock);
    for (jdk_state *where = run->jdk_states; where < run->jdk_states + run->options.jdks->len;
         where++) {
        least = where->spent < least->spent ? where : least;
    }
    // So that jobs that start together spread out.
    least->spent += MILLISECOND;
    g_mutex_unlock(&run->lock);
    return least;
}

// The opening or the known bug that is next on this JDK, if any is.
static bool play_prepared(job *self, jdk_state *where) {
    g_autoptr(jvm_life) life = life_new(self, where);
    life->trials.is_paired = true;
    return play_opening(life) || regression_pass_try_next(life);
}

// The new build leads, since only what it shows can be a regression.
static void spend_on_comparison(job *self) {
    enum {
        MIRRORED_ONE_IN = 2
    };
    jdk_state *builds = self->run->jdk_states;
    bool was_prepared = play_prepared(self, &builds[SIDE_NEW]);
    if ((self->failure == NULL && play_prepared(self, &builds[SIDE_BASELINE])) || was_prepared) {
        return;
    }
    g_autoptr(jvm_life) life = life_new(self, &builds[SIDE_NEW]);
    life->trials.is_paired = random_one_in(&self->random, MIRRORED_ONE_IN);
    explore(life);
    if (life->trials.is_paired) {
        pairs_mirror(life);
    }
}

static void spend_jvm(job *self) {
    if (self->run->comparison != NULL) {
        spend_on_comparison(self);
        return;
    }
    jdk_state *where = choose_jdk(self->run);
    // The prepared plans are aimed at the VM, and an agent under test should not wait for them all.
    bool puts_off = self->run->options.runner.extras.agents != NULL && self->lives++ % 2 == 1;
    if (puts_off || !play_prepared(self, where)) {
        g_autoptr(jvm_life) life = life_new(self, where);
        explore(life);
    }
}

bool job_run(campaign *run, uint64_t seed, GError **error) {
    job self = {.run = run, .random = seed};
    for (bool has_begun = false; self.failure == NULL && !self.is_relieved; has_begun = true) {
        if (run->comparison != NULL && pairs_replay_next(&self)) {
            continue;
        }
        if (has_begun && campaign_is_over(run)) {
            break;
        }
        spend_jvm(&self);
    }
    if (self.failure != NULL) {
        g_propagate_error(error, self.failure);
    }
    return self.failure == NULL;
}
