#include "fuzz/generate/aim.h"

#include "fuzz/generate/dice.h"
#include "fuzz/generate/generate.h"
#include "fuzz/plan/edit.h"

#include <string.h>

static bool is_fit(const vm_function *function) {
    return function->safety == FUNCTION_PAUSABLE && strlen(function->name) < MAX_SYMBOL;
}

static uint32_t weight_of(const char *name, unsigned seen, uint32_t reached, uint32_t trials) {
    enum {
        MOST_RARITY = 8,
        CLOSE = 12,
        OF_JVMTI = 6,
        IN_TARGET = 2, // a controller's pause inside a call often just delays the whole call
    };
    uint32_t rarity = MIN(trials / reached, MOST_RARITY);
    return rarity * (seen & (SEEN_DURING | SEEN_AFTER) ? CLOSE : 1) *
           (g_str_has_prefix(name, "Jvmti") ? OF_JVMTI : 1) * (seen & SEEN_TARGET ? IN_TARGET : 1);
}

void aims_from_trial(aim_list *result, const vm_symbols *symbols, const pause_table *table,
                     reach_counts *counts) {
    static const unsigned role_bits[] = {SEEN_TARGET, SEEN_CONTROLLER};
    static const pause_role roles[] = {ROLE_TARGET, ROLE_CONTROLLER};
    result->count = 0;
    counts->trials++;
    for (unsigned i = 0; i < symbols_candidate_count(symbols); i++) {
        for (unsigned role = 0; role < 2 && table->seen[i] != 0; role++) {
            unsigned seen = table->seen[i] & role_bits[role];
            const vm_function *function = symbols_candidate(symbols, i);
            counts->reached[i][role] += seen != 0;
            if (seen != 0 && is_fit(function) && result->count < MAX_AIMS) {
                result->weights[result->count] =
                    weight_of(function->name, seen, counts->reached[i][role], counts->trials);
                result->aims[result->count++] =
                    (pause_aim){function->name, roles[role], table->watch_hits[i] >= AIM_WATCH};
            }
        }
    }
}

void aims_add_pauses(const aim_list *self, plan *subject, uint64_t *random) {
    enum {
        MOST_PAUSES = 4
    };
    for (unsigned added = 0, wanted = 1 + random_below(random, MOST_PAUSES);
         added < wanted && self->count > 0; added++) {
        while (subject->pause_count >= MOST_PAUSES) {
            plan_remove_pause(subject, 0);
        }
        const pause_aim *aim = &self->aims[dice_weighted(random, self->weights, self->count)];
        plan_pause *pause = &subject->pauses[subject->pause_count++];
        *pause = (plan_pause){.role = (uint8_t)aim->role};
        g_strlcpy(pause->symbol, aim->symbol, sizeof pause->symbol);
        mutate_pause(pause, random);
        // A pause at every hit of a hot function only slows the trial down evenly.
        bool follows = added > 0 && pause[-1].role == pause->role && random_one_in(random, 2);
        pause->after = follows ? (uint8_t)(subject->pause_count - 1) : 0;
        if (aim->is_hot && !follows && random_one_in(random, 2)) {
            pause->one_in = dice_scale(random, 5, 100);
        } else if (random_one_in(random, 8)) {
            pause->one_in = 1;
            pause->nth = 1 + random_below(random, 4);
        }
    }
}

void aims_at_random(aim_list *result, const vm_symbols *symbols, uint64_t *random) {
    unsigned candidates = symbols_candidate_count(symbols);
    result->count = 0;
    for (unsigned i = 0; i < MAX_AIMS && candidates > 0; i++) {
        const vm_function *function = symbols_candidate(symbols, random_below(random, candidates));
        if (is_fit(function)) {
            result->weights[result->count] = 1;
            result->aims[result->count++] = (pause_aim){function->name, ROLE_ANY, false};
        }
    }
}
