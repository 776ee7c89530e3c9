#include "fuzz/plan/generate/aim.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/format/edit.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/generate/generate.h"
#include "fuzz/plan/generate/random.h"

#include <string.h>

static bool is_fit(const vm_function *function) {
    return function->safety == FUNCTION_PAUSABLE && strlen(function->name) < MAX_SYMBOL;
}

static uint32_t weight_of(const char *name, unsigned seen) {
    enum {
        OF_JVMTI = 3,
        LOCKED = 8, // others then queue for the mutex, where they count as stopped but are not
        OF_AGENT = 512,
        IN_WORKER = 16,
        IN_CALL = 4,        // a pause inside a call often just delays the whole call
        NEAR_OPERATION = 1, // in a thread of the VM's own
    };
    // Its own threads count too, and it has few functions beside the VM's.
    if (g_str_has_prefix(name, AGENT_PREFIX)) {
        return seen == 0 ? 0 : OF_AGENT;
    }
    uint32_t by_thread = seen & SEEN_WORKER                  ? IN_WORKER
                         : seen & SEEN_CONTROLLER            ? IN_CALL
                         : seen & (SEEN_DURING | SEEN_AFTER) ? NEAR_OPERATION
                                                             : 0;
    return by_thread * (seen & SEEN_LOCKED ? LOCKED : 1) *
           (g_str_has_prefix(name, "Jvmti") ? OF_JVMTI : 1);
}

void aims_from_trial(aim_list *result, const vm_symbols *symbols, const pause_table *table) {
    static const unsigned role_bits[] = {SEEN_TARGET | SEEN_WORKER, SEEN_CONTROLLER};
    static const pause_role roles[] = {ROLE_TARGET, ROLE_CONTROLLER};
    result->count = 0;
    uint32_t locked_weight = 0;
    for (unsigned i = 0; i < symbols_candidate_count(symbols); i++) {
        for (unsigned role = 0; role < 2 && table->seen[i] != 0; role++) {
            unsigned seen = table->seen[i] & role_bits[role];
            seen |= seen == 0 ? 0 : table->seen[i] & SEEN_LOCKED;
            const vm_function *function = symbols_candidate(symbols, i);
            uint32_t weight = weight_of(function->name, seen);
            locked_weight += (seen & SEEN_WORKER) && (seen & SEEN_LOCKED) ? weight : 0;
            if (weight != 0 && is_fit(function) && result->count < MAX_AIMS - 1) {
                result->weights[result->count] = weight;
                result->aims[result->count++] =
                    (pause_aim){function->name, seen & SEEN_WORKER ? ROLE_WORKER : roles[role],
                                table->watch_hits[i] >= AIM_WATCH, (uint16_t)i};
            }
        }
    }
    const vm_function *unlock = symbols_unlock_function(symbols);
    if (locked_weight != 0 && unlock != NULL) {
        result->weights[result->count] = locked_weight / 2;
        result->aims[result->count++] =
            (pause_aim){unlock->name, ROLE_WORKER, false, PAUSE_MAX_CANDIDATES};
    }
}

void aims_drop_unlock(aim_list *self) {
    self->count -= self->count > 0 && self->aims[self->count - 1].candidate == PAUSE_MAX_CANDIDATES;
}

// The controllers' steps that could wait for a pause. One that opens a suspension weighs more, and
// so does the first after a start, since a thread starts only once.
static void weigh_cues(const plan *subject, uint32_t weights[MAX_SCRIPTS * MAX_STEPS]) {
    enum {
        OPENS_WINDOW = 6,
        AFTER_START = 8,
    };
    for (uint32_t i = 0; i < subject->script_count; i++) {
        const plan_script *script = &subject->scripts[i];
        bool has_started = false;
        for (uint32_t j = 0; script->kind == SCRIPT_CONTROLLER && j < script->step_count; j++) {
            const operation_row *row = &operation_rows[script->steps[j].operation];
            bool opens_window = row->family == FAMILY_WINDOW && row->weight > 0;
            if (row->family != FAMILY_TIMING) {
                weights[(i * MAX_STEPS) + j] =
                    (opens_window ? OPENS_WINDOW : 1) * (has_started ? AFTER_START : 1);
            }
            has_started = row->family == FAMILY_TIMING &&
                          (has_started || script->steps[j].operation == OP_START);
        }
    }
}

// A step seldom falls into a pause by chance, so one waits for it, in the place of its delay.
static void cue_a_step(plan *subject, uint64_t *random) {
    uint32_t weights[MAX_SCRIPTS * MAX_STEPS] = {0};
    weigh_cues(subject, weights);
    unsigned chosen = random_weighted(random, weights, G_N_ELEMENTS(weights));
    if (chosen == G_N_ELEMENTS(weights)) {
        return;
    }
    plan_script *script = &subject->scripts[chosen / MAX_STEPS];
    uint32_t index = chosen % MAX_STEPS;
    while (index > 0 && (script->steps[index - 1].operation == OP_DELAY ||
                         script->steps[index - 1].operation == OP_AWAIT_PAUSE)) {
        script_remove_steps(script, --index, 1);
    }
    if (random_one_in(random, 2)) {
        script_insert_step(script, index,
                           (plan_step){OP_DELAY, THREAD_NONE, 0,
                                       random_scale(random, MICROSECOND, 50 * MICROSECOND)});
    }
    script_insert_step(script, index,
                       (plan_step){OP_AWAIT_PAUSE, THREAD_NONE, 0, 500 * MICROSECOND});
}

static void add_pauses(const aim_list *self, unsigned first, plan *subject, uint64_t *random) {
    bool holds_target = false;
    enum {
        MOST_PAUSES = 4
    };
    for (unsigned added = 0;
         self->count > 0 && added < MOST_PAUSES && (added == 0 || random_one_in(random, 3));
         added++) {
        while (subject->pause_count >= MOST_PAUSES) {
            plan_remove_pause(subject, 0);
        }
        const pause_aim *aim =
            &self->aims[added == 0 ? first : random_weighted(random, self->weights, self->count)];
        plan_pause *pause = &subject->pauses[subject->pause_count++];
        *pause = (plan_pause){.role = (uint8_t)aim->role};
        g_strlcpy(pause->symbol, aim->symbol, sizeof pause->symbol);
        mutate_pause(pause, random);
        // A brief plan cannot spare a chance. In another, a pause at every hit of a hot function
        // only slows the trial down evenly.
        bool follows = added > 0 && pause[-1].role == pause->role && random_one_in(random, 2);
        pause->after = follows ? (uint8_t)(subject->pause_count - 1) : 0;
        if (subject->rounds <= BRIEF_ROUNDS && !aim->is_hot && !random_one_in(random, 8)) {
            pause->one_in = 1;
            pause->time = random_scale(random, 100 * MICROSECOND, 500 * MICROSECOND);
        } else if (aim->is_hot && !follows && random_one_in(random, 2)) {
            pause->one_in = random_scale(random, 5, 100);
        } else if (random_one_in(random, 8)) {
            pause->one_in = 1;
            pause->nth = 1 + random_below(random, 4);
        }
        holds_target |= pause->role != ROLE_CONTROLLER;
    }
    if (holds_target && !random_one_in(random, 8)) {
        cue_a_step(subject, random);
    }
}

void aims_add_pauses(const aim_list *self, plan *subject, uint64_t *random) {
    add_pauses(self, random_weighted(random, self->weights, self->count), subject, random);
}

static uint16_t *counts_of(aim_tries *tries, const pause_aim *aim, const plan *subject) {
    return tries
        ->counts[aim->candidate][aim->role == ROLE_CONTROLLER][subject->rounds <= BRIEF_ROUNDS];
}

static wide_set racing_operations(const plan *subject) {
    wide_set operations = 0;
    for (const plan_script *script = subject->scripts;
         script < subject->scripts + subject->script_count; script++) {
        for (uint32_t i = 0; script->kind != SCRIPT_SETUP && i < script->step_count; i++) {
            uint8_t operation = script->steps[i].operation;
            operations |= operation_rows[operation].family != FAMILY_TIMING ? MEMBER(operation) : 0;
        }
    }
    return operations;
}

bool aims_add_untried_pauses(const aim_list *self, aim_tries *tries, plan *subject,
                             uint64_t *random) {
    enum {
        MEMORY = 256
    };
    wide_set operations = racing_operations(subject);
    unsigned best = 0;
    double best_merit = 0;
    for (unsigned i = 0, start = random_below(random, self->count); i < self->count; i++) {
        unsigned index = (start + i) % self->count;
        unsigned least = UINT16_MAX;
        for (wide_set rest = operations; rest != 0; rest &= rest - 1) {
            least = MIN(least, counts_of(tries, &self->aims[index], subject)[first_member(rest)]);
        }
        double merit = self->weights[index] / (1.0 + least);
        best = merit > best_merit ? index : best;
        best_merit = MAX(best_merit, merit);
    }
    for (wide_set rest = operations; rest != 0; rest &= rest - 1) {
        uint16_t *count = &counts_of(tries, &self->aims[best], subject)[first_member(rest)];
        *count += *count < UINT16_MAX;
    }
    add_pauses(self, best, subject, random);
    tries->usual_merit += (best_merit - tries->usual_merit) / MEMORY;
    return 2 * best_merit >= tries->usual_merit;
}

// How many of the name's runs of five letters the other has too.
static uint32_t likeness(const char *name, const char *other) {
    enum {
        RUN = 5
    };
    uint32_t shared = 0;
    for (const char *at = name; strlen(at) >= RUN; at++) {
        char run[RUN + 1];
        g_strlcpy(run, at, sizeof run);
        shared += strcasestr(other, run) != NULL;
    }
    return shared;
}

void aims_replace_pause(const aim_list *self, plan_pause *pause, uint64_t *random) {
    uint32_t weights[MAX_AIMS];
    for (unsigned i = 0; i < self->count; i++) {
        uint32_t alike = 1 + likeness(pause->symbol, self->aims[i].symbol);
        bool fits = pause->role == ROLE_ANY ||
                    (pause->role == ROLE_CONTROLLER) == (self->aims[i].role == ROLE_CONTROLLER);
        weights[i] = fits ? alike * alike : 0;
    }
    unsigned chosen = random_weighted(random, weights, self->count);
    if (chosen < self->count) {
        g_strlcpy(pause->symbol, self->aims[chosen].symbol, sizeof pause->symbol);
    }
}

void aims_at_random(aim_list *result, const vm_symbols *symbols, uint64_t *random) {
    unsigned candidates = symbols_candidate_count(symbols);
    result->count = 0;
    for (unsigned i = 0; i < MAX_AIMS && candidates > 0; i++) {
        const vm_function *function = symbols_candidate(symbols, random_below(random, candidates));
        if (is_fit(function)) {
            result->weights[result->count] = 1;
            result->aims[result->count++] = (pause_aim){function->name, ROLE_ANY, false, 0};
        }
    }
}
