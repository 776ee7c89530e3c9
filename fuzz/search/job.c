#include "fuzz/search/job.h"

#include "fuzz/base/duration.h"
#include "fuzz/generate/dice.h"
#include "fuzz/generate/generate.h"
#include "fuzz/plan/tables.h"
#include "fuzz/plan/text.h"
#include "fuzz/search/corpus.h"
#include "fuzz/search/harvest.h"

// One JVM's life.
typedef struct {
    workbench bench;
    uint64_t *random;
    const fuzz_target *target;
    jvm_settings settings;
    int64_t span;
    bool has_theme; // a plan of the corpus, whose settings the JVM has
    plan theme;
    bool ended;
    bool is_relieved; // another job has taken this one's place
    GError *failure;
} jvm_life;

static bool is_alive(const jvm_life *self) {
    return !self->ended && !self->is_relieved && runner_age(self->bench.runner) < self->span &&
           !campaign_is_over(self->bench.run);
}

static void run_trial(jvm_life *self, const plan *subject, uint32_t watch) {
    self->ended = !workbench_trial(&self->bench, subject, watch, &self->failure) ||
                  !harvest_trial(&self->bench, &self->failure) || self->bench.runner->jvm_is_spent;
}

static void add_to_corpus(jvm_life *self, const plan *subject) {
    campaign *run = self->bench.run;
    g_mutex_lock(&run->lock);
    corpus_add(run->options.corpus, subject, run->options.openings, self->random);
    bool has_room = run->plans_saved++ < MAX_CORPUS;
    g_mutex_unlock(&run->lock);
    g_autofree char *text = has_room ? plan_text(subject) : NULL;
    if (has_room && self->failure == NULL &&
        !store_add_plan(run->options.store, run->options.target->name, text, &self->failure)) {
        self->ended = true;
    }
}

// A short plan is repeated, so that each gets about the same time.
static void try_plan(jvm_life *self, plan *subject, int64_t time, bool watches) {
    workbench_take_plan(&self->bench, subject);
    unsigned novelty = self->bench.novelty;
    int64_t end = monotonic_now() + (watches ? 0 : time);
    do {
        run_trial(self, subject, WATCH_ONCE);
    } while (monotonic_now() < end && is_alive(self));
    // By now its classes are loaded, which would otherwise be most of what is seen.
    if (watches && is_alive(self)) {
        run_trial(self, subject, AIM_WATCH);
    }
    if (self->bench.novelty > novelty && self->bench.run->options.feedback && !subject->exits) {
        add_to_corpus(self, subject);
    }
}

// False if the corpus is empty.
static bool draw_from_corpus(jvm_life *self, plan *drawn) {
    const campaign_options *options = &self->bench.run->options;
    g_mutex_lock(&self->bench.run->lock);
    guint range = options->openings > 0 && random_one_in(self->random, 3) ? options->openings
                                                                          : options->corpus->len;
    if (range > 0) {
        *drawn = g_array_index(options->corpus, plan, random_below(self->random, range));
    }
    g_mutex_unlock(&self->bench.run->lock);
    return range > 0;
}

static void propose_plan(jvm_life *self, plan *proposed) {
    plan other;
    // A plan for another kind of JVM would lose its reserved threads, or waste the reserve.
    if (random_one_in(self->random, 2) || !draw_from_corpus(self, &other) ||
        (other.jvm.reserve == 0) != (self->settings.reserve == 0) ||
        other.jvm.load != self->settings.load) {
        generate_plan(proposed, self->target, &self->settings, self->random);
        return;
    }
    *proposed = self->has_theme && random_one_in(self->random, 2) ? self->theme : other;
    proposed->jvm = self->settings;
    proposed->exits = false;
    mutate_plan(proposed, &other, self->target, self->random);
}

static bool is_avoided(jvm_life *self, const plan *candidate) {
    g_mutex_lock(&self->bench.run->lock);
    bool avoided =
        steering_avoids(self->bench.where->steering, candidate, self->bench.where->spent);
    g_mutex_unlock(&self->bench.run->lock);
    return avoided;
}

static void choose_plan(jvm_life *self, plan *chosen) {
    enum {
        PROPOSALS = 30
    };
    // Carriers outlive trials, so only a JVM's first plan meets them untouched.
    bool wants_carrier = self->bench.history->len == 0 &&
                         jdk_has_virtual_threads(self->bench.where->jdk) &&
                         random_one_in(self->random, 2);
    unsigned proposals = 0;
    do {
        propose_plan(self, chosen);
        jdk_adapt_plan(self->bench.where->jdk, chosen);
    } while (++proposals < PROPOSALS &&
             ((wants_carrier && !plan_names_carrier(chosen)) || is_avoided(self, chosen)));
}

// Without feedback, nothing is known of what a plan runs.
static void aim_blindly(jvm_life *self) {
    const vm_symbols *symbols =
        jdk_symbols(self->bench.where->jdk, self->bench.runner->jvm->shared->libjvm);
    aims_at_random(&self->bench.aims, symbols, self->random);
}

static void explore(jvm_life *self) {
    enum {
        AIMED_ONE_IN = 6,
        BRIEF_AIMED_ONE_IN = 2,
        TIME_PER_PLAN = 6 * MILLISECOND,
        TIME_FOR_AIMS = 60 * MILLISECOND,
    };
    const campaign_options *options = &self->bench.run->options;
    plan chosen;
    choose_plan(self, &chosen);
    // A plan of few rounds has few chances of its own, so it gains most from pauses.
    bool aims = random_one_in(self->random,
                              chosen.rounds <= BRIEF_ROUNDS ? BRIEF_AIMED_ONE_IN : AIMED_ONE_IN);
    self->bench.aims.count = 0;
    try_plan(self, &chosen, TIME_PER_PLAN, aims);
    if (aims && options->runner.pauses && !options->feedback && is_alive(self)) {
        aim_blindly(self);
    }
    for (int64_t end = monotonic_now() + TIME_FOR_AIMS; monotonic_now() < end &&
                                                        self->bench.aims.count > 0 &&
                                                        options->runner.pauses && is_alive(self);) {
        plan variant = chosen;
        aims_add_pauses(&self->bench.aims, &variant, self->random);
        try_plan(self, &variant, 0, false);
    }
}

// Each JDK begins with the corpus's first plans, each in a fresh JVM, until it shows something or
// its warm-up time is over.
static bool play_opening(jvm_life *self) {
    const campaign_options *options = &self->bench.run->options;
    for (;;) {
        g_mutex_lock(&self->bench.run->lock);
        bool remains = self->bench.where->next_opening < options->openings;
        if (remains) {
            self->theme = g_array_index(options->corpus, plan, self->bench.where->next_opening++);
        }
        g_mutex_unlock(&self->bench.run->lock);
        g_autofree char *obstacle =
            remains ? jdk_cannot_run(self->bench.where->jdk, &self->theme) : NULL;
        if (!remains) {
            return false;
        }
        if (obstacle == NULL) {
            self->span = MAX(self->theme.warmup_ms, 10) * MILLISECOND;
            workbench_take_plan(&self->bench, &self->theme);
            do {
                run_trial(self, &self->theme, WATCH_OFF);
            } while (is_alive(self) && self->bench.runner->verdict.violation_count == 0);
            return true;
        }
    }
}

// A regression shows for certain only where no known bug can explain it, so some JVMs stay there.
static bool draw_theme(jvm_life *self) {
    enum {
        UNEXCUSED_ONE_IN = 5
    };
    campaign *run = self->bench.run;
    g_mutex_lock(&run->lock);
    bool drawn = random_one_in(self->random, UNEXCUSED_ONE_IN) &&
                 unexcused_draw(self->bench.where->unexcused,
                                run->options.target->invariants & ~ALWAYS_INVARIANTS, &self->theme,
                                self->random);
    g_mutex_unlock(&run->lock);
    return drawn || (random_one_in(self->random, 4) && draw_from_corpus(self, &self->theme));
}

static void live(jvm_life *self) {
    self->target = target_for_jvm(self->bench.run->options.target, self->random);
    self->has_theme = draw_theme(self);
    self->settings =
        self->has_theme ? self->theme.jvm : generate_settings(self->target, self->random);
    jdk_adapt_settings(self->bench.where->jdk, &self->settings);
    // A late attach happens once in a JVM, and only compilers gain from age.
    uint32_t longest = self->settings.mode == MODE_INTERPRETER ? 500 : 2000;
    self->span = (self->settings.load == LOAD_LATE ? 20 : dice_scale(self->random, 200, longest)) *
                 MILLISECOND;
    if (self->has_theme && !is_avoided(self, &self->theme)) {
        plan unchanged = self->theme;
        try_plan(self, &unchanged, MIN(self->span / 2, self->theme.warmup_ms * MILLISECOND), false);
    }
    while (is_alive(self)) {
        explore(self);
    }
    if (!self->ended && !campaign_is_over(self->bench.run) &&
        dice_odds(self->random, self->target->exit_odds)) {
        plan last;
        choose_plan(self, &last);
        generate_exit(&last, self->target, self->random);
        try_plan(self, &last, 0, false);
    }
}

// Each JDK gets time in proportion to what it still yields, and none gets too little.
static territory *choose_territory(campaign *run) {
    enum {
        MOST_FAVOUR = 3
    };
    territory *best = run->territories;
    double least = 0;
    g_mutex_lock(&run->lock);
    for (territory *where = run->territories; where < run->territories + run->options.jdks->len;
         where++) {
        double due = (double)where->spent / (1 + MIN(where->yield, MOST_FAVOUR));
        if (where == run->territories || due < least) {
            best = where;
            least = due;
        }
    }
    // So that jobs that start together spread out.
    best->spent += MILLISECOND;
    g_mutex_unlock(&run->lock);
    return best;
}

static void ask_for_relief(void *life) {
    jvm_life *self = life;
    self->is_relieved =
        self->is_relieved || campaign_relieve(self->bench.run, random_next(self->random));
}

bool job_run(campaign *run, uint64_t seed, GError **error) {
    static const double memory = 0.9; // of a JDK's yield, from one JVM to the next
    g_autofree jvm_life *life = g_new(jvm_life, 1);
    g_autoptr(GArray) history = g_array_new(false, false, sizeof(plan));
    do {
        territory *where = choose_territory(run);
        g_autoptr(runner) in = runner_new(where->jdk, &run->options.runner, random_next(&seed));
        *life = (jvm_life){.bench = {.run = run,
                                     .where = where,
                                     .runner = in,
                                     .history = g_array_set_size(history, 0)},
                           .random = &seed};
        in->before_long_wait = ask_for_relief;
        in->listener = life;
        if (!play_opening(life)) {
            live(life);
        }
        g_mutex_lock(&run->lock);
        where->yield = memory * where->yield + (1 - memory) * life->bench.novelty;
        g_mutex_unlock(&run->lock);
        if (life->failure != NULL) {
            g_propagate_error(error, life->failure);
            return false;
        }
    } while (!campaign_is_over(run) && !life->is_relieved);
    return true;
}
