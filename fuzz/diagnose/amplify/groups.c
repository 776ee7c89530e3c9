#include "fuzz/diagnose/amplify/groups.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/format/random.h"

enum {
    TRAP_BUDGETS = 3, // the traps of a group may slow a run by this many usual times
    REPEATED_HITS = 8,
    HEAVIEST = 18,
    MOST_HELPERS = 16,
    DRAWS_PER_MEMBER = 60,
    PROVEN_TOGETHER = 4,
    PROVEN_PASSES = 7,
};

static const uint32_t pause_times[] = {MILLISECOND, 200 * MICROSECOND, 4 * MILLISECOND,
                                       50 * MICROSECOND};

// A place that is hit too often for its share of the budget pauses on only some hits.
void group_settle(group *self) {
    self->pauses.count = self->count;
    for (unsigned i = 0; i < self->count; i++) {
        const member *chosen = &self->members[i];
        int64_t share =
            chosen->share != 0 ? chosen->share : MAX(self->budget / (self->count - self->kept), 1);
        int64_t one_in = chosen->nth != 0 ? 1 : (int64_t)chosen->place->hits * chosen->time / share;
        plan_pause *pause = &self->pauses.pauses[i];
        *pause = (plan_pause){.time = chosen->time,
                              .one_in = (uint32_t)CLAMP(one_in, 1, 1000000),
                              .nth = chosen->nth};
        g_strlcpy(pause->symbol, chosen->place->name, sizeof pause->symbol);
        self->pauses.jvm = chosen->place->jvm;
    }
}

static reached_place *place_at(const GArray *places, unsigned index) {
    return &g_array_index(places, reached_place, index);
}

bool places_use_jvmti(const GArray *places, const char *jvm) {
    for (unsigned i = 0; i < places->len; i++) {
        const reached_place *each = place_at(places, i);
        if (g_str_has_prefix(each->name, "jvmti_") && (jvm == NULL || each->jvm == jvm)) {
            return true;
        }
    }
    return false;
}

// Races are likelier in what a test does over and over, in code that threads share, and in JVMTI's.
static unsigned weight_of(const reached_place *place) {
    unsigned repeated = place->hits >= REPEATED_HITS ? 3 : 1;
    return is_tests_own_place(place->name)
               ? (place->is_shared ? 12 : 4) + (2 * repeated)
               : repeated * (strcasestr(place->name, "jvmti") != NULL ? 3 : 1) *
                     (place->is_proven ? 2 : 1);
}

static bool has_member(const group *self, const reached_place *place) {
    for (unsigned i = 0; i < self->count; i++) {
        if (self->members[i].place == place) {
            return true;
        }
    }
    return false;
}

void group_add_lead(group *self, const group *lead) {
    group joined = *lead;
    joined.budget = self->budget;
    joined.kept = lead->count;
    for (member *each = joined.members; each < joined.members + joined.kept; each++) {
        each->share =
            each->share != 0 ? each->share : MAX(lead->budget / (lead->count - lead->kept), 1);
    }
    for (unsigned i = 0; i < MIN(self->count, MOST_HELPERS) && joined.count < PAUSE_MAX_RULES;
         i++) {
        if (self->pauses.jvm == lead->pauses.jvm && !has_member(lead, self->members[i].place)) {
            joined.members[joined.count++] = self->members[i];
        }
    }
    if (joined.count > joined.kept) {
        group_settle(&joined);
        *self = joined;
    }
}

// A place that is seldom hit needs long holds for its threads to be there much of the time.
static uint32_t ample_time(const reached_place *place, int64_t share) {
    return (uint32_t)CLAMP(share / place->hits / MILLISECOND * MILLISECOND, MILLISECOND,
                           MAX_STEP_TIME);
}

// Those of this JDK's bugs get most of the first rounds. Each pass has other groups beside it, and
// every fourth has short pauses.
static group proven_group(const run_log *log, const GArray *places, uint64_t *random) {
    g_autoptr(GPtrArray) proven = g_ptr_array_new();
    bool only_likely = false;
    for (unsigned i = 0; i < places->len && log->rounds < 2 * PROVEN_PASSES && log->rounds % 4 != 3;
         i++) {
        only_likely |= place_at(places, i)->is_likely;
    }
    for (unsigned i = 0; i < places->len; i++) {
        reached_place *each = place_at(places, i);
        if ((only_likely ? each->is_likely : each->is_proven) &&
            places_use_jvmti(places, each->jvm) &&
            (proven->len == 0 || ((reached_place *)proven->pdata[0])->jvm == each->jvm)) {
            g_ptr_array_add(proven, each);
        }
    }
    unsigned groups = (proven->len + PROVEN_TOGETHER - 1) / PROVEN_TOGETHER;
    group result = {.budget = 3 * run_log_usual_time(log)};
    unsigned pass = log->rounds / MAX(groups, 1);
    if (groups == 0 || (pass >= PROVEN_PASSES && !only_likely && !random_one_in(random, 3))) {
        return result;
    }
    for (unsigned i = 0; i < proven->len; i++) {
        if ((pass % 2 == 0 ? i % groups : i / PROVEN_TOGETHER) == log->rounds % groups) {
            result.members[result.count++] =
                (member){.place = proven->pdata[i],
                         .time = pass % 4 == 3 ? pause_times[1]
                                               : ample_time(proven->pdata[i],
                                                            result.budget / PROVEN_TOGETHER)};
        }
    }
    return result;
}

static group random_group(const run_log *log, const GArray *places, bool is_in_test,
                          uint64_t *random) {
    bool uses_jvmti = places_use_jvmti(places, NULL);
    // One long hold lets another thread run right through a window in the test's own code.
    bool holds_once = is_in_test && random_one_in(random, 2);
    unsigned size = is_in_test ? 4U << random_below(random, 2) : 8U << random_below(random, 4);
    group result = {.budget = run_log_usual_time(log)};
    int64_t trap_time = 0;
    for (unsigned draw = 0; draw < DRAWS_PER_MEMBER * size + places->len && result.count < size;
         draw++) {
        reached_place *place = place_at(places, random_below(random, places->len));
        int64_t cost = holds_once ? 0 : (int64_t)place->hits * TRAP_COST;
        bool fits = trap_time + cost <= TRAP_BUDGETS * result.budget ||
                    (result.count == 0 && cost < run_log_time_limit(log) / 2);
        if (is_tests_own_place(place->name) == is_in_test && fits &&
            random_below(random, HEAVIEST) < weight_of(place) && !has_member(&result, place) &&
            (result.count > 0
                 ? place->jvm == result.members[0].place->jvm
                 : is_in_test || !uses_jvmti || places_use_jvmti(places, place->jvm))) {
            uint32_t time = random_one_in(random, 4)
                                ? ample_time(place, result.budget / size)
                                : pause_times[random_below(random, G_N_ELEMENTS(pause_times))];
            result.members[result.count++] =
                holds_once ? (member){place, (1 + random_below(random, 4)) * (MAX_STEP_TIME / 4), 0,
                                      1 + random_below(random, MIN(place->hits, 2))}
                           : (member){.place = place, .time = time};
            trap_time += cost;
        }
    }
    return result;
}

group group_draw(run_log *log, GArray *places, uint64_t *random) {
    group result = proven_group(log, places, random);
    // Without an agent, a race is far likelier the test's than the VM's.
    bool is_in_test = places_use_jvmti(places, NULL) == random_one_in(random, 5);
    for (unsigned attempt = 0; attempt < 2 && result.count == 0; attempt++) {
        result = random_group(log, places, is_in_test == (attempt == 0), random);
    }
    log->rounds++;
    group_settle(&result);
    return result;
}
