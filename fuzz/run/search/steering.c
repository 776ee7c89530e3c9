#include "fuzz/run/search/steering.h"

#include "fuzz/plan/format/tables.h"

enum {
    OPERATIONS_ON_PLATFORM,
    OPERATIONS_ON_VIRTUAL,
    OPERATIONS_IN_CALLBACKS,
    OPERATIONS_ANYWHERE,
    BEHAVIOURS_ON_PLATFORM,
    BEHAVIOURS_ON_VIRTUAL,
    EVENTS_ENABLED,
    EVENTS_WITH_STEPS,
    CIRCUMSTANCES,
    INGREDIENT_WORDS,
};

typedef struct {
    wide_set words[INGREDIENT_WORDS];
} ingredients;

typedef struct {
    ingredients common;
    unsigned sightings;
    int64_t cost;
} hazard;

struct steering {
    GHashTable *hazards; // by signature
};

static void add_script(ingredients *set, const plan *of, const plan_script *script) {
    bool in_callback = script->kind == SCRIPT_CALLBACK;
    set->words[EVENTS_WITH_STEPS] |= in_callback ? bit(script->event) : 0;
    for (const plan_step *step = script->steps; step < script->steps + script->step_count; step++) {
        wide_set operation = MEMBER(step->operation);
        if (step->thread < FIRST_CARRIER) {
            set->words[of->workers[step->thread].is_virtual ? OPERATIONS_ON_VIRTUAL
                                                            : OPERATIONS_ON_PLATFORM] |= operation;
        }
        set->words[OPERATIONS_IN_CALLBACKS] |= in_callback ? operation : 0;
        set->words[OPERATIONS_ANYWHERE] |= operation;
        set->words[EVENTS_ENABLED] |= step->operation == OP_ENABLE ? bit(step->event) : 0;
    }
}

static ingredients ingredients_of(const plan *of) {
    ingredients set = {.words[CIRCUMSTANCES] = (unsigned)plan_names_carrier(of) |
                                               (unsigned)of->wild << 1 | (unsigned)of->exits << 2 |
                                               (unsigned)(of->pause_count > 0) << 3};
    for (const plan_worker *worker = of->workers; worker < of->workers + of->worker_count;
         worker++) {
        set.words[worker->is_virtual ? BEHAVIOURS_ON_VIRTUAL : BEHAVIOURS_ON_PLATFORM] |=
            worker->behaviours | DOES(COUNT);
    }
    for (uint32_t i = 0; i < of->script_count; i++) {
        add_script(&set, of, &of->scripts[i]);
    }
    return set;
}

steering *steering_new(void) {
    steering *self = g_new(steering, 1);
    self->hazards = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return self;
}

void steering_free(steering *self) {
    g_hash_table_unref(self->hazards);
    g_free(self);
}

void steering_blame(steering *self, const char *signature, const plan *guilty, int64_t cost) {
    ingredients set = ingredients_of(guilty);
    hazard *known = g_hash_table_lookup(self->hazards, signature);
    if (known == NULL) {
        known = g_memdup2(&(hazard){.common = set}, sizeof(hazard));
        g_hash_table_insert(self->hazards, g_strdup(signature), known);
    }
    for (unsigned i = 0; i < INGREDIENT_WORDS; i++) {
        known->common.words[i] &= set.words[i];
    }
    // The first sighting is what the run is for.
    known->cost += known->sightings++ > 0 ? cost : 0;
}

bool steering_avoids(const steering *self, const plan *candidate, int64_t spent) {
    enum {
        SHARE_ONE_IN = 10
    };
    ingredients set = ingredients_of(candidate);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, self->hazards);
    for (gpointer value = NULL; g_hash_table_iter_next(&iterator, NULL, &value);) {
        const hazard *known = value;
        bool has_all = known->cost * SHARE_ONE_IN > spent;
        for (unsigned i = 0; i < INGREDIENT_WORDS; i++) {
            has_all &= (known->common.words[i] & ~set.words[i]) == 0;
        }
        if (has_all) {
            return true;
        }
    }
    return false;
}
