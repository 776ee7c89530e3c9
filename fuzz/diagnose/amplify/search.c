#include "fuzz/diagnose/amplify/search.h"

#include "fuzz/base/duration.h"
#include "fuzz/judge/crash/java_frames.h"
#include "fuzz/plan/format/random.h"

enum {
    MOST_PARTS = 4, // that a group is cut into
    MOST_TUNINGS = 3,
    HELPED_STREAK = 3, // of failures that a lead alone seldom has
    RARE_ONE_IN = 20,
    MOST_NEIGHBOURS = 48,
    TUNING_FACTOR = 4,
    SHORTEST_PAUSE = 5 * MICROSECOND,
    SLOW_FAILURE = 6, // usual times
    NO_WINNER = -1,
};

// Runs each group once, and gives the signature of its failure, or NULL.
static void run_groups(search *self, const group *const *tried, unsigned count, const char **seen) {
    test_run runs[MOST_AT_ONCE];
    for (unsigned i = 0; i < count; i++) {
        runs[i].pauses = &tried[i]->pauses;
        seen[i] = NULL;
    }
    if (count == 0 || !run_log_run_paused(self->log, runs, count)) {
        return;
    }
    for (unsigned i = 0; i < count; i++) {
        const run_result *result = &runs[i].result;
        seen[i] = result->signature;
        for (unsigned j = 0; j < tried[i]->count; j++) {
            uint32_t *hits = &tried[i]->members[j].place->hits;
            bool is_cut_short = seen[i] != NULL || tried[i]->members[j].nth != 0;
            *hits = MAX(is_cut_short ? *hits : 1, result->hits[j]);
        }
        if (seen[i] != NULL) {
            self->failures_are_slow = result->time > SLOW_FAILURE * run_log_usual_time(self->log);
        }
    }
}

// Runs each group at most `rounds` times. The first with `failures` failures wins.
static int race(search *self, const group *rivals, unsigned count, unsigned failures,
                unsigned rounds) {
    unsigned scores[MOST_AT_ONCE] = {};
    unsigned runs[MOST_AT_ONCE] = {};
    for (unsigned size = 1;
         size > 0 && !self->log->stopped && (count == 1 || monotonic_now() < self->refine_until);) {
        const group *batch[MOST_AT_ONCE] = {};
        unsigned leader = 0;
        unsigned copies = count == 1 ? MIN(self->log->command.width, failures - scores[0]) : 1;
        size = 0;
        for (unsigned i = 0; i < count * copies; i++) {
            if (scores[i % count] + rounds - runs[i % count] >= failures) {
                batch[size++] = &rivals[i % count];
            }
        }
        const char *seen[MOST_AT_ONCE];
        run_groups(self, batch, size, seen);
        for (unsigned i = 0; i < size; i++) {
            unsigned rival = (unsigned)(batch[i] - rivals);
            runs[rival]++;
            scores[rival] += seen[i] == self->signature;
            leader = scores[rival] > scores[leader] ? rival : leader;
        }
        if (scores[leader] >= failures) {
            return (int)leader;
        }
    }
    return NO_WINNER;
}

static group without_part(const group *whole, unsigned part, unsigned parts) {
    group rest = {.budget = whole->budget, .kept = whole->kept};
    for (unsigned i = 0; i < whole->count; i++) {
        if (i < whole->kept || (i - whole->kept) % parts != part) {
            rest.members[rest.count++] = whole->members[i];
        }
    }
    group_settle(&rest);
    return rest;
}

// Where neither half works alone, two places are needed, so it leaves out less at a time.
static void shrink(search *self, group *best, bool is_rare) {
    for (unsigned parts = 2; best->count > best->kept + 1;) {
        group rivals[MOST_PARTS];
        for (unsigned i = 0; i < parts; i++) {
            rivals[i] = without_part(best, i, parts);
        }
        // One failure is evidence enough where the test seldom fails by chance.
        unsigned failures = is_rare || self->failures_are_slow ? 1 : 2;
        int winner = best->kept > 0 ? race(self, rivals, parts, HELPED_STREAK, HELPED_STREAK + 1)
                                    : race(self, rivals, parts, failures,
                                           (parts == 2 ? 6 : 3) + (2 * failures));
        if (winner != NO_WINNER) {
            *best = rivals[winner];
            parts = 2;
        } else if (parts < MIN(best->count - best->kept, MOST_PARTS)) {
            parts = MIN(best->count - best->kept, MOST_PARTS);
        } else {
            return;
        }
    }
}

// Adds the "Class.method:" of the test's code at which the group holds threads.
static void add_held_methods(search *self, const group *held, GHashTable *methods) {
    bool is_in_vm = false;
    for (unsigned i = 0; i < held->count; i++) {
        const char *name = held->members[i].place->name;
        if (is_java_place(name)) {
            g_hash_table_add(methods, g_strndup(name, strcspn(name, ":")));
        }
        is_in_vm |= !is_tests_own_place(name);
    }
    g_autoptr(GPtrArray) stacks = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    const experiment *command = &self->log->command;
    if (is_in_vm && !places_use_jvmti(self->places, NULL)) {
        command->witness(command->context, &held->pauses, run_log_time_limit(self->log), stacks);
    }
    for (unsigned i = 0; i < stacks->len; i++) {
        for (char **frame = stacks->pdata[i]; *frame != NULL; frame++) {

            g_autofree char *place = java_frame_place(*frame);
            if (place != NULL && *place != '\0') {
                g_hash_table_add(methods, g_steal_pointer(&place));
                break;
            }
        }
    }
}

// Holds each of the places once, and keeps the one with which the test fails every time.
static bool hold_each(search *self, const GPtrArray *places, uint32_t nth, group *best) {
    g_autofree group *rivals = g_new(group, MOST_AT_ONCE);
    unsigned streak = self->failures_are_slow ? 2 : 4;
    for (unsigned next = 0; next < MIN(places->len, MOST_NEIGHBOURS);) {
        unsigned count = 0;
        for (; next < places->len && count < MOST_AT_ONCE; next++) {
            reached_place *place = places->pdata[next];
            rivals[count] = (group){
                .count = 1, .members = {{.place = place, .time = MAX_STEP_TIME, .nth = nth}}};
            group_settle(&rivals[count]);
            count += place->hits >= nth;
        }
        int winner = count == 0 ? NO_WINNER : race(self, rivals, count, streak, streak);
        if (winner != NO_WINNER) {
            *best = rivals[winner];
            return true;
        }
    }
    return false;
}

// A pause near a window, or in the VM under it, may work just by slowing the code or by lining
// threads up. One long hold works only inside. Returns whether it found such a place.
static bool narrow_to_line(search *self, group *best) {
    g_autoptr(GHashTable) methods = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_held_methods(self, best, methods);
    g_autoptr(GPtrArray) near = g_ptr_array_new();
    g_autoptr(GPtrArray) far = g_ptr_array_new();
    for (unsigned i = 0; i < self->places->len && g_hash_table_size(methods) > 0; i++) {
        reached_place *place = &g_array_index(self->places, reached_place, i);
        g_autofree char *method = g_strndup(place->name, strcspn(place->name, ":"));
        if (is_java_place(place->name)) {
            g_ptr_array_add(g_hash_table_contains(methods, method) ? near : far, place);
        }
    }
    return hold_each(self, near, 1, best) || hold_each(self, near, 2, best) ||
           hold_each(self, far, 1, best);
}

static group rescaled(const group *original, double time_factor, int budget_factor) {
    group result = *original;
    result.budget *= budget_factor;
    for (unsigned i = 0; i < result.count; i++) {
        uint32_t time =
            (uint32_t)(result.members[i].time * time_factor / MICROSECOND) * MICROSECOND;
        result.members[i].time = CLAMP(time, SHORTEST_PAUSE, MAX_STEP_TIME);
        result.members[i].nth = budget_factor > 1 ? 0 : result.members[i].nth;
    }
    group_settle(&result);
    return result;
}

static bool holds_alike(const pause_set *one, const pause_set *other) {
    bool is_alike = true;
    for (unsigned i = 0; i < one->count; i++) {
        const plan_pause *left = &one->pauses[i];
        const plan_pause *right = &other->pauses[i];
        is_alike &=
            left->time == right->time && left->one_in == right->one_in && left->nth == right->nth;
    }
    return is_alike;
}

static void tune(search *self, group *best) {
    unsigned streak = self->failures_are_slow ? 2 : 3;
    for (unsigned i = 0; i < MOST_TUNINGS; i++) {
        group hardest = rescaled(best, TUNING_FACTOR, TUNING_FACTOR);
        if (monotonic_now() >= self->refine_until || holds_alike(&hardest.pauses, &best->pauses) ||
            race(self, best, 1, streak, 2 * streak) == 0) {
            return;
        }
        group rivals[] = {*best, rescaled(best, TUNING_FACTOR, 1), rescaled(best, 1, TUNING_FACTOR),
                          rescaled(best, 1.0 / TUNING_FACTOR, 1)};
        unsigned count = 1;
        for (unsigned j = 1; j < G_N_ELEMENTS(rivals); j++) {
            rivals[count] = rivals[j];
            count += !holds_alike(&rivals[j].pauses, &best->pauses);
        }
        int winner = race(self, rivals, count, streak, 2 * streak);
        if (winner <= 0) {
            return;
        }
        *best = rivals[winner];
    }
}

static unsigned java_place_count(const search *self) {
    unsigned count = 0;
    for (unsigned i = 0; i < self->places->len; i++) {
        count += is_java_place(g_array_index(self->places, reached_place, i).name);
    }
    return count;
}

bool search_try(search *self, group *found) {
    unsigned count = self->log->command.width;
    g_autofree group *drawn = g_new(group, count);
    const group *batch[MOST_AT_ONCE] = {};
    const char *seen[MOST_AT_ONCE];
    for (unsigned i = 0; i < count; i++) {
        drawn[i] = group_draw(self->log, self->places, &self->random);
        if (self->lead.count > 0 && self->lead.count <= MOST_PARTS &&
            !random_one_in(&self->random, 3)) {
            group_add_lead(&drawn[i], &self->lead);
        }
        batch[i] = &drawn[i];
    }
    run_groups(self, batch, count, seen);
    const char *wanted = self->signature;
    bool is_rare =
        self->log->rounds > self->chance_failures * RARE_ONE_IN || self->chance_failures < 2;
    for (unsigned i = 0; i < count; i++) {
        group *best = &drawn[i];
        self->signature = seen[i];

        // The test also fails by itself now and then.
        if (seen[i] != NULL && best->count > 0 && (wanted == NULL || seen[i] == wanted) &&
            (best->kept > 0 ? race(self, best, 1, HELPED_STREAK, HELPED_STREAK)
                            : race(self, best, 1, 2 - self->failures_are_slow, 6)) != NO_WINNER) {
            // A few lines are tried one by one sooner than they are halved.
            bool is_small = is_java_place(best->members[0].place->name) &&
                            java_place_count(self) <= MOST_NEIGHBOURS;
            if (!is_small || !narrow_to_line(self, best)) {
                shrink(self, best, is_rare);
                if (is_small || !narrow_to_line(self, best)) {
                    tune(self, best);
                }
            }
            *found = *best;
            return true;
        }
        self->chance_failures += seen[i] != NULL && best->kept == 0;
    }
    self->signature = wanted;
    return false;
}
