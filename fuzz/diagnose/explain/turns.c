#include "fuzz/diagnose/explain/turns.h"

static guint hash_turn(const void *key) {
    const turn *self = key;
    return (((self->inside * 8191) + self->after) * 8191) + self->next;
}

static gboolean equal_turns(const void *left, const void *right) {
    return memcmp(left, right, sizeof(turn)) == 0;
}

turn_tally *turn_tally_new(void) {
    turn_tally *self = g_new(turn_tally, 1);
    *self = (turn_tally){.table = g_hash_table_new(hash_turn, equal_turns),
                         .counts = g_ptr_array_new_with_free_func(g_free)};
    return self;
}

void turn_tally_free(turn_tally *self) {
    g_hash_table_unref(self->table);
    g_ptr_array_unref(self->counts);
    g_free(self);
}

void turn_tally_reset(turn_tally *self) {
    g_hash_table_remove_all(self->table);
    g_ptr_array_set_size(self->counts, 0);
    self->trials = self->young_trials = 0;
}

turn_count *turn_tally_count(turn_tally *self, turn key) {
    turn_count *count = g_hash_table_lookup(self->table, &key);
    if (count == NULL) {
        count = g_new(turn_count, 1);
        *count = (turn_count){.key = key, .first = UINT64_MAX};
        g_hash_table_insert(self->table, &count->key, count);
        g_ptr_array_add(self->counts, count);
    }
    return count;
}

turn_count turn_tally_get(const turn_tally *self, turn key) {
    const turn_count *count = g_hash_table_lookup(self->table, &key);
    return count == NULL ? (turn_count){.key = key} : *count;
}

static void note_turn(turn_tally *self, const recording *trial, const call_chain *chain,
                      GQuark next, uint64_t time) {
    unsigned top = chain->depth - 1;
    turn_count *count =
        turn_tally_count(self, (turn){chain->open[top]->function, chain->last_callees[top], next});
    count->trials = 1;
    count->young_trials = trial->is_young;
    count->before_symptom |= time <= trial->symptom;
    count->near_symptom |= time >= trial->cause && time <= trial->symptom;
    count->first = MIN(count->first, time);
}

// The functions at this depth and deeper have returned, at some time after the thread's last call.
static void leave(turn_tally *self, const recording *trial, call_chain *chain, unsigned depth) {
    uint64_t time = chain->depth > 0 ? chain->open[chain->depth - 1]->time : 0;
    for (; chain->depth > 0 && chain->open[chain->depth - 1]->depth >= depth; chain->depth--) {
        note_turn(self, trial, chain, 0, time);
    }
}

turn_tally *turn_tally_of(const recording *trial) {
    turn_tally *self = turn_tally_new();
    self->trials = 1;
    self->young_trials = trial->is_young;
    g_autoptr(GHashTable) chains = chains_new();
    for (guint i = 0; i < trial->calls->len; i++) {
        const entered *call = recording_call(trial, i);
        call_chain *chain = chains_of(chains, call);
        leave(self, trial, chain, call->depth);
        if (chain->depth > 0 && call->is_from_vm) {
            note_turn(self, trial, chain, call->function, call->time);
        }
        chain_enter(chain, call);
    }
    GHashTableIter each;
    void *chain = NULL;
    for (g_hash_table_iter_init(&each, chains); g_hash_table_iter_next(&each, NULL, &chain);) {
        // The log's end is no return. Only a call from outside the VM is likely to be over by then.
        call_chain *last = chain;
        unsigned outermost = last->depth - 1;
        while (outermost > 0 && last->open[outermost]->is_from_vm) {
            outermost--;
        }
        leave(self, trial, last, last->open[outermost]->depth);
    }
    return self;
}

void turn_tally_add(turn_tally *self, const turn_tally *more) {
    self->trials += more->trials;
    self->young_trials += more->young_trials;
    for (guint i = 0; i < more->counts->len; i++) {
        const turn_count *added = more->counts->pdata[i];
        turn_count *sum = turn_tally_count(self, added->key);
        sum->trials += added->trials;
        sum->young_trials += added->young_trials;
        sum->before_symptom += added->before_symptom;
        sum->near_symptom += added->near_symptom;
    }
}
