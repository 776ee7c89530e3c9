#include "fuzz/run/search/explore.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/format/text.h"
#include "fuzz/plan/generate/generate.h"
#include "fuzz/plan/generate/program.h"
#include "fuzz/plan/generate/random.h"
#include "fuzz/plan/generate/user_agent.h"
#include "fuzz/run/search/corpus.h"

enum {
    LONGEST_SLICE = 10 * MILLISECOND
};

typedef struct {
    jvm_life *life;
    trial_context *trials;
    uint64_t *random;
    fuzz_target target;
    jvm_settings settings;
    bool has_theme; // a plan of the corpus, whose settings the JVM has
    plan theme;
} explorer;

static bool uses(const explorer *self, heuristic which) {
    return !(self->trials->run->options.without & bit(which));
}

static const launch_extras *extras_of(const explorer *self) {
    return &self->trials->run->options.runner.extras;
}

static void add_to_corpus(explorer *self, const plan *subject) {
    campaign *run = self->trials->run;
    g_mutex_lock(&run->lock);
    corpus_add(run->options.corpus, subject, run->options.openings, self->random);
    bool has_room = run->plans_saved++ < MAX_CORPUS;
    g_mutex_unlock(&run->lock);
    g_autofree char *text = has_room ? plan_text(subject) : NULL;
    if (has_room && self->life->owner->failure == NULL &&
        !store_add_plan(run->options.store, run->options.target->name, text,
                        &self->life->owner->failure)) {
        self->life->ended = true;
    }
}

// The context of a finding would lack its cause.
static bool may_harm_later_plans(const plan *subject) {
    bool may_harm = false;
    for (unsigned i = 0; i < OP_COUNT; i++) {
        const operation_row *row = &operation_rows[i];
        may_harm |= (row->traits & OUTLASTS_PLAN) && plan_uses(subject, i) &&
                    (plan_uses(subject, row->rivals[0]) || plan_uses(subject, row->rivals[1]));
    }
    return may_harm;
}

// Rounds end, or the plan is repeated, so that it gets about this much time.
static void try_plan(explorer *self, plan *subject, int64_t time) {
    self->trials->runner->time_limit =
        time <= LONGEST_SLICE && uses(self, HEURISTIC_SHORT_TRIALS) ? (uint32_t)time : 0;
    trial_context_take_plan(self->trials, subject);
    unsigned novelty = self->trials->novelty;
    int64_t end = monotonic_now() + time / 2;
    do {
        life_run_trial(self->life, subject, WATCH_ONCE);
    } while (monotonic_now() < end && life_goes_on(self->life));
    if (self->trials->novelty > novelty && self->trials->run->options.feedback && !subject->exits) {
        add_to_corpus(self, subject);
    }
}

// False if the corpus is empty.
static bool draw_from_corpus(explorer *self, plan *drawn) {
    const campaign_options *options = &self->trials->run->options;
    g_mutex_lock(&self->trials->run->lock);
    guint range = options->openings > 0 && random_one_in(self->random, 3) ? options->openings
                                                                          : options->corpus->len;
    if (range > 0) {
        *drawn = g_array_index(options->corpus, plan, random_below(self->random, range));
    }
    g_mutex_unlock(&self->trials->run->lock);
    for (uint32_t i = 0; range > 0 && i < drawn->worker_count; i++) {
        wide_set built_in = BUILT_IN(drawn->workers[i].behaviours);
        drawn->workers[i].behaviours = built_in != 0 ? built_in : DOES(TINY);
    }
    return range > 0;
}

static plan_size choose_size(const explorer *self) {
    enum {
        LARGE_ONE_IN = 12
    };
    return !uses(self, HEURISTIC_SMALL_PLANS) ||
                   (uses(self, HEURISTIC_LARGE_PLANS) && random_one_in(self->random, LARGE_ONE_IN))
               ? PLAN_LARGE
               : PLAN_SMALL;
}

static void propose_plan(explorer *self, plan *proposed) {
    plan other;
    // A plan for another kind of JVM would lose its reserved threads, or waste the reserve.
    if (!random_one_in(self->random, 6) || !draw_from_corpus(self, &other) ||
        (other.jvm.reserve == 0) != (self->settings.reserve == 0) ||
        other.jvm.load != self->settings.load) {
        generate_plan(proposed, &self->target, &self->settings, choose_size(self), self->random);
        return;
    }
    *proposed = self->has_theme && random_one_in(self->random, 2) ? self->theme : other;
    proposed->jvm = self->settings;
    proposed->exits = false;
    mutate_plan(proposed, &other, &self->target, self->random);
}

static void choose_plan(explorer *self, plan *chosen) {
    enum {
        PROPOSALS = 30
    };
    // Carriers outlive trials, so only a JVM's first plan meets them untouched.
    bool wants_carrier = self->trials->history->len == 0 && extras_of(self)->command == NULL &&
                         jdk_has_virtual_threads(self->trials->where->jdk) &&
                         random_one_in(self->random, 2);
    unsigned proposals = 0;
    do {
        propose_plan(self, chosen);
        jdk_adapt_plan(self->trials->where->jdk, chosen);
        if (extras_of(self)->command != NULL) {
            program_adapt(chosen, self->trials->runner->has_virtual_threads);
            program_add_evidence(chosen, self->random);
        }
    } while (++proposals < PROPOSALS && ((plan_runs_program(chosen) && !program_has_work(chosen)) ||
                                         (wants_carrier && !plan_names_carrier(chosen))));
}

// Without feedback, nothing is known of what a plan runs.
static void aim_blindly(explorer *self) {
    const vm_symbols *symbols =
        jdk_symbols(self->trials->where->jdk, self->trials->where->jdk->build.libjvm);
    aims_at_random(&self->trials->aims, symbols, self->random);
}

// False once other plans have more to offer.
static bool add_pauses(explorer *self, plan *variant) {
    trial_context *trials = self->trials;
    if (!uses(self, HEURISTIC_UNTRIED_PAUSES) || !trials->run->options.feedback) {
        aims_add_pauses(&trials->aims, variant, self->random);
        return true;
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&trials->run->lock);
    return aims_add_untried_pauses(&trials->aims, &trials->where->tries, variant, self->random);
}

static void try_with_pauses(explorer *self, const plan *chosen) {
    enum {
        TIME_FOR_AIMS = 30 * MILLISECOND,
        MOST_STALE = 4,
    };
    self->trials->aims.count = 0;
    if (self->trials->run->options.feedback) {
        // By now its classes are loaded, which would otherwise be most of what is seen.
        self->trials->runner->time_limit = MILLISECOND;
        life_run_trial(self->life, chosen, AIM_WATCH);
        if (!uses(self, HEURISTIC_MUTEX_PAUSES)) {
            aims_drop_unlock(&self->trials->aims);
        }
    } else {
        aim_blindly(self);
    }
    unsigned stale = 0;
    for (int64_t end = monotonic_now() + TIME_FOR_AIMS;
         self->trials->aims.count > 0 && stale < MOST_STALE && monotonic_now() < end &&
         life_goes_on(self->life);) {
        plan variant = *chosen;
        stale += !add_pauses(self, &variant);
        try_plan(self, &variant, MILLISECOND);
    }
}

// A plan of few rounds has few chances of its own, so it gains most from pauses.
static bool deserves_pauses(explorer *self, const plan *chosen) {
    enum {
        AIMED_ONE_IN = 10,
        BRIEF_AIMED_ONE_IN = 4,
    };
    return self->trials->run->options.runner.pauses &&
           random_one_in(self->random,
                         chosen->rounds <= BRIEF_ROUNDS ? BRIEF_AIMED_ONE_IN : AIMED_ONE_IN);
}

// Runs a new plan for the agent under test, and aims at those of its functions that it reaches.
static void watch_agent(explorer *self, plan *chosen) {
    user_agent_plan(chosen, &self->settings, self->random);
    jdk_adapt_plan(self->trials->where->jdk, chosen);
    try_plan(self, chosen, MILLISECOND);
    self->trials->aims.count = 0;
    if (!self->life->ended && self->trials->run->options.runner.pauses) {
        self->trials->runner->time_limit = 3 * MILLISECOND;
        life_run_trial(self->life, chosen, AIM_WATCH);
        user_agent_focus(&self->trials->aims);
    }
}

static void race_agent(explorer *self, plan *chosen) {
    enum {
        VARIANTS = 5
    };
    watch_agent(self, chosen);
    for (unsigned i = 0; i < VARIANTS && life_goes_on(self->life); i++) {
        plan variant = *chosen;
        aims_add_pauses(&self->trials->aims, &variant, self->random);
        try_plan(self, &variant, 4 * MILLISECOND);
    }
}

static void try_next_plan(explorer *self) {
    enum {
        TIME_FOR_HARM = 60 * MILLISECOND,
        FOR_AGENT_ONE_IN = 4, // which gives it more than half of the time
    };
    plan chosen;
    if (extras_of(self)->agents != NULL && random_one_in(self->random, FOR_AGENT_ONE_IN)) {
        race_agent(self, &chosen);
    } else {
        choose_plan(self, &chosen);
        try_plan(self, &chosen, random_fair_time(self->random, MILLISECOND, 3));
        if (life_goes_on(self->life) && deserves_pauses(self, &chosen)) {
            try_with_pauses(self, &chosen);
        }
    }
    if (may_harm_later_plans(&chosen) && !plan_runs_program(&chosen)) {
        if (life_goes_on(self->life)) {
            try_plan(self, &chosen, TIME_FOR_HARM);
        }
        self->life->ended = true;
    }
}

// A regression shows for certain only where no known bug can explain it, so some JVMs stay there.
static bool draw_theme(explorer *self) {
    enum {
        UNEXCUSED_ONE_IN = 5
    };
    campaign *run = self->trials->run;
    g_mutex_lock(&run->lock);
    bool drawn = random_one_in(self->random, UNEXCUSED_ONE_IN) &&
                 unexcused_draw(self->trials->where->unexcused,
                                invariants_in(run->options.target->groups & ~AIMS_AT(ALWAYS)),
                                &self->theme, self->random);
    g_mutex_unlock(&run->lock);
    return drawn || (random_one_in(self->random, 4) && draw_from_corpus(self, &self->theme));
}

// A late attach happens once in a JVM, as does an agent's unloading. Only compilers gain from age.
static int64_t choose_span(const explorer *self) {
    bool compiles = self->settings.mode != MODE_INTERPRETER;
    // A young run needs many settings more than it needs to save starts.
    int64_t shortest =
        CLAMP(campaign_elapsed(self->trials->run) / 4, 125 * MILLISECOND, 500 * MILLISECOND);
    return self->settings.load == LOAD_LATE  ? 20 * MILLISECOND
           : extras_of(self)->agents != NULL ? random_fair_time(self->random, 60 * MILLISECOND, 4)
           : !uses(self, HEURISTIC_SHORT_LIVES)
               ? SECOND
               : random_fair_time(self->random, shortest, compiles ? 3 : 1);
}

static void try_exit(explorer *self) {
    plan last;
    if (extras_of(self)->agents != NULL && !random_one_in(self->random, 8)) {
        watch_agent(self, &last);
        user_agent_race_exit(&last, &self->trials->aims, self->random);
    } else if (random_odds(self->random, self->target.exit_odds)) {
        choose_plan(self, &last);
        generate_exit(&last, &self->target, self->random);
    } else {
        return;
    }
    if (!self->life->ended) {
        try_plan(self, &last, 0);
    }
}

// Before suspension by handshake, workers never offer their core, so a JVM keeps all cores.
static jvm_settings choose_settings(explorer *self) {
    jvm_settings settings = generate_settings(&self->target, self->random);
    settings.cores &=
        uses(self, HEURISTIC_ONE_CORE) &&
        release_has(self->trials->where->jdk->version.feature, RELEASE_HANDSHAKE_SUSPENSION);
    return settings;
}

static void explore_own_jvm(explorer *self) {
    self->target = target_for_jvm(self->trials->run->options.target, self->random);
    self->target.library_odds *= uses(self, HEURISTIC_LIBRARY_PLANS);
    self->has_theme = draw_theme(self);
    self->settings = self->has_theme ? self->theme.jvm : choose_settings(self);
    jdk_adapt_settings(self->trials->where->jdk, &self->settings);
    // A JVM that is slow to start, as under a flight recorder, must live long enough to repay that.
    int64_t delay = self->trials->where->jdk->fastest_start - (200 * MILLISECOND);
    int64_t span = choose_span(self);
    self->life->span = MAX(span, 4 * delay);
    if (self->has_theme) {
        plan unchanged = self->theme;
        try_plan(self, &unchanged,
                 MIN(self->life->span / 2, MAX(self->theme.warmup_ms, 30) * MILLISECOND));
        self->life->ended |= may_harm_later_plans(&unchanged);
    }
    while (life_goes_on(self->life)) {
        try_next_plan(self);
    }
    if (!self->life->ended && !campaign_is_over(self->trials->run)) {
        try_exit(self);
    }
}

// The command runs to its end, so its JVMs have the capabilities of the whole target.
static void explore_program(explorer *self) {
    const fuzz_target *target = self->trials->run->options.target;
    self->settings = program_settings(target);
    jdk_adapt_settings(self->trials->where->jdk, &self->settings);
    self->life->span = INT64_MAX;
    while (life_goes_on(self->life)) {
        fuzz_target borrowed = target_for_jvm(target, self->random);
        self->target = program_target(&borrowed);
        try_next_plan(self);
    }
}

void explore(jvm_life *life) {
    g_autofree explorer *self = g_new0(explorer, 1);
    self->life = life;
    self->trials = &life->trials;
    self->random = &life->owner->random;
    (extras_of(self)->command != NULL ? explore_program : explore_own_jvm)(self);
}
