#include "fuzz/run/search/unexcused.h"

#include "fuzz/plan/generate/random.h"

typedef struct {
    GArray *excuses; // of context_set
    uint64_t count;
    plan *best; // only where there are excuses
    uint32_t best_count;
} invariant_ground;

struct unexcused {
    invariant_ground invariants[INVARIANT_COUNT];
};

unexcused *unexcused_new(const known_list *known, jdk_version version) {
    unexcused *self = g_new0(unexcused, 1);
    for (unsigned i = 0; i < INVARIANT_COUNT; i++) {
        GArray *excuses = self->invariants[i].excuses =
            known == NULL ? g_array_new(false, false, sizeof(context_set))
                          : known_excuses(known, i, version);
        // A crash or a hang is told by its place, so a line that needs nothing covers no ground.
        for (guint j = excuses->len; i <= INVARIANT_VM_HANG && j-- > 0;) {
            if (context_is_empty(g_array_index(excuses, context_set, j))) {
                g_array_remove_index(excuses, j);
            }
        }
    }
    return self;
}

void unexcused_free(unexcused *self) {
    for (unsigned i = 0; i < INVARIANT_COUNT; i++) {
        g_array_unref(self->invariants[i].excuses);
        g_free(self->invariants[i].best);
    }
    g_free(self);
}

static bool is_excused(const GArray *excuses, context_set context) {
    for (guint i = 0; i < excuses->len; i++) {
        if (context_has_all(context, g_array_index(excuses, context_set, i))) {
            return true;
        }
    }
    return false;
}

void unexcused_add(unexcused *self, const plan *ran, const verdict *result) {
    uint32_t counts[INVARIANT_COUNT] = {0};
    for (const ground *each = result->grounds; each < result->grounds + result->ground_count;
         each++) {
        counts[each->invariant] +=
            is_excused(self->invariants[each->invariant].excuses, each->context) ? 0 : each->judged;
    }
    for (unsigned i = 0; i < INVARIANT_COUNT; i++) {
        invariant_ground *one = &self->invariants[i];
        one->count += counts[i];
        if (counts[i] > one->best_count && one->excuses->len > 0 && !ran->exits) {
            g_free(one->best);
            one->best = g_memdup2(ran, sizeof *ran);
            one->best_count = counts[i];
        }
    }
}

uint64_t unexcused_count(const unexcused *self, invariant_id invariant) {
    return self->invariants[invariant].count;
}

bool unexcused_draw(unexcused *self, wide_set invariants, plan *drawn, uint64_t *random) {
    uint32_t weights[INVARIANT_COUNT];
    for (unsigned i = 0; i < INVARIANT_COUNT; i++) {
        weights[i] = (invariants >> i & 1) && self->invariants[i].best != NULL;
    }
    unsigned chosen = random_weighted(random, weights, INVARIANT_COUNT);
    if (chosen == INVARIANT_COUNT) {
        return false;
    }
    *drawn = *self->invariants[chosen].best;
    // So that another plan takes its place before long.
    self->invariants[chosen].best_count /= 4;
    return true;
}
