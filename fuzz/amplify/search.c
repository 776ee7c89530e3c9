#include "fuzz/amplify/search.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/random.h"

enum {
    MOST_PARTS = 4, // that a group is cut into
    MOST_RIVALS = 4,
    MOST_TUNINGS = 3,
    TUNING_FACTOR = 4,
    SHORTEST_PAUSE = 5 * MICROSECOND,
    TRAP_BUDGETS = 3, // the traps of a group may slow a run by this many usual times
    SLOW_FAILURE = 6, // usual times
    REPEATED_HITS = 8,
    NO_WINNER = -1,
};

static const unsigned group_sizes[] = {8, 16, 32, PAUSE_MAX_RULES};
static const uint32_t pause_times[] = {50 * MICROSECOND, 200 * MICROSECOND, MILLISECOND,
                                       4 * MILLISECOND};

typedef struct {
    reached_function *function;
    uint32_t time;
} member;

typedef struct {
    unsigned count;
    member members[PAUSE_MAX_RULES];
    int64_t budget;   // for all pauses of a run together
    pause_set pauses; // what the rest came to, given the hits that were known at the time
} group;

// A function that is hit too often for its share of the budget pauses on only some hits.
static void settle_pauses(group *self) {
    self->pauses.count = self->count;
    for (unsigned i = 0; i < self->count; i++) {
        const member *chosen = &self->members[i];
        int64_t share = MAX(self->budget / self->count, 1);
        int64_t one_in = (int64_t)chosen->function->hits * chosen->time / share;
        plan_pause *pause = &self->pauses.pauses[i];
        *pause = (plan_pause){.time = chosen->time, .one_in = (uint32_t)CLAMP(one_in, 1, 1000000)};
        g_strlcpy(pause->symbol, chosen->function->name, sizeof pause->symbol);
    }
}

// Races are likelier in what a test does over and over, and in JVMTI's own code.
static unsigned weight_of(const reached_function *function) {
    bool is_jvmti = strcasestr(function->name, "jvmti") != NULL;
    return (function->hits >= REPEATED_HITS ? 3 : 1) * (is_jvmti ? 3 : 1);
}

static bool has_member(const group *self, const reached_function *function) {
    for (unsigned i = 0; i < self->count; i++) {
        if (self->members[i].function == function) {
            return true;
        }
    }
    return false;
}

static group random_group(search *self) {
    enum {
        HEAVIEST = 9,
        DRAWS_PER_MEMBER = 20
    };
    group result = {.budget = bench_usual_time(self->bench)};
    unsigned size = group_sizes[random_below(&self->random, G_N_ELEMENTS(group_sizes))];
    int64_t trap_time = 0;
    for (unsigned draw = 0; draw < DRAWS_PER_MEMBER * size && result.count < size; draw++) {
        reached_function *function = &g_array_index(
            self->functions, reached_function, random_below(&self->random, self->functions->len));
        int64_t cost = (int64_t)function->hits * TRAP_COST;
        bool fits = trap_time + cost <= TRAP_BUDGETS * result.budget ||
                    (result.count == 0 && cost < bench_time_limit(self->bench) / 2);
        if (fits && random_below(&self->random, HEAVIEST) < weight_of(function) &&
            !has_member(&result, function)) {
            uint32_t time = pause_times[random_below(&self->random, G_N_ELEMENTS(pause_times))];
            result.members[result.count++] = (member){function, time};
            trap_time += cost;
        }
    }
    settle_pauses(&result);
    return result;
}

// The signature of the run's failure, or NULL.
static const char *run_group(search *self, const group *tried) {
    run_result result;
    if (!bench_run_paused(self->bench, &tried->pauses, &result)) {
        return NULL;
    }
    for (unsigned i = 0; i < tried->count; i++) {
        uint32_t *hits = &tried->members[i].function->hits;
        *hits = result.signature == NULL ? result.hits[i] : MAX(*hits, result.hits[i]); // cut short
    }
    if (result.signature != NULL) {
        self->failures_are_slow = result.time > SLOW_FAILURE * bench_usual_time(self->bench);
    }
    return result.signature;
}

// Runs the groups in turn, each at most `rounds` times. The first with `failures` failures wins.
static int race(search *self, const group *rivals, unsigned count, unsigned failures,
                unsigned rounds) {
    unsigned scores[MOST_RIVALS] = {0};
    for (unsigned left = rounds; left > 0; left--) {
        if (count > 1 && monotonic_now() >= self->refine_until) {
            break;
        }
        for (unsigned i = 0; i < count; i++) {
            if (scores[i] + left >= failures && run_group(self, &rivals[i]) == self->signature &&
                ++scores[i] == failures) {
                return (int)i;
            }
        }
    }
    return NO_WINNER;
}

static group without_part(const group *whole, unsigned part, unsigned parts) {
    group rest = {.budget = whole->budget};
    for (unsigned i = 0; i < whole->count; i++) {
        if (i % parts != part) {
            rest.members[rest.count++] = whole->members[i];
        }
    }
    settle_pauses(&rest);
    return rest;
}

// Where neither half works alone, two functions are needed, so it leaves out less at a time.
static void shrink(search *self, group *best) {
    for (unsigned parts = 2; best->count > 1;) {
        group rivals[MOST_PARTS];
        for (unsigned i = 0; i < parts; i++) {
            rivals[i] = without_part(best, i, parts);
        }
        unsigned failures = (best->count > MOST_PARTS ? 2 : 3) - self->failures_are_slow;
        int winner = race(self, rivals, parts, failures, 3 + (2 * failures));
        if (winner != NO_WINNER) {
            *best = rivals[winner];
            parts = 2;
        } else if (parts < MIN(best->count, MOST_PARTS)) {
            parts = MIN(best->count, MOST_PARTS);
        } else {
            return;
        }
    }
}

static group rescaled(const group *original, double time_factor, int budget_factor) {
    group result = *original;
    result.budget *= budget_factor;
    for (unsigned i = 0; i < result.count; i++) {
        uint32_t time =
            (uint32_t)(result.members[i].time * time_factor / MICROSECOND) * MICROSECOND;
        result.members[i].time = CLAMP(time, SHORTEST_PAUSE, MAX_STEP_TIME);
    }
    settle_pauses(&result);
    return result;
}

static void tune(search *self, group *best) {
    unsigned streak = self->failures_are_slow ? 2 : 5;
    for (unsigned i = 0; i < MOST_TUNINGS; i++) {
        if (monotonic_now() >= self->refine_until || race(self, best, 1, streak, streak) == 0) {
            return;
        }
        const group rivals[] = {*best, rescaled(best, TUNING_FACTOR, 1),
                                rescaled(best, 1.0 / TUNING_FACTOR, 1),
                                rescaled(best, 1, TUNING_FACTOR)};
        int winner = race(self, rivals, G_N_ELEMENTS(rivals), streak, 2 * streak);
        if (winner <= 0) {
            return;
        }
        *best = rivals[winner];
    }
}

bool search_try(search *self, pause_set *found) {
    group best = random_group(self);
    const char *wanted = self->signature;
    const char *seen = run_group(self, &best);
    if (seen == NULL || (wanted != NULL && seen != wanted)) {
        return false;
    }
    // The test also fails by itself now and then.
    self->signature = seen;
    if (race(self, &best, 1, 2 - self->failures_are_slow, 8) == NO_WINNER) {
        self->signature = wanted;
        return false;
    }
    shrink(self, &best);
    tune(self, &best);
    *found = best.pauses;
    return true;
}
