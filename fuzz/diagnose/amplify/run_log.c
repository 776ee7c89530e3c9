#include "fuzz/diagnose/amplify/run_log.h"

#include "fuzz/base/duration.h"

enum {
    HUNG_AFTER_USUAL_TIMES = 10,
    HUNG_AFTER_SECONDS = 3, // on top of that
    WAITED_PER_HELD = 2,
};

run_log run_log_new(experiment command) {
    return (run_log){.command = command,
                     .times = g_array_new(false, false, sizeof(int64_t)),
                     .natural = g_hash_table_new(NULL, NULL),
                     .provoked = g_hash_table_new(NULL, NULL)};
}

void run_log_clear(run_log *self) {
    g_array_unref(self->times);
    g_hash_table_unref(self->natural);
    g_hash_table_unref(self->provoked);
}

static unsigned count_of(GHashTable *counts, const char *signature) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, signature));
}

static void count(GHashTable *counts, const char *signature) {
    if (signature != NULL) {
        g_hash_table_insert(counts, (char *)signature,
                            GUINT_TO_POINTER(count_of(counts, signature) + 1));
    }
}

static bool run(run_log *self, test_run *runs, unsigned total) {
    self->stopped = self->stopped || !self->command.run(self->command.context, runs, total,
                                                        run_log_time_limit(self));
    return !self->stopped;
}

void run_log_note_time(run_log *self, int64_t time) {
    unsigned place = self->times->len;
    while (place > 0 && g_array_index(self->times, int64_t, place - 1) > time) {
        place--;
    }
    g_array_insert_val(self->times, place, time);
}

void run_log_run_plain(run_log *self, unsigned runs) {
    static const pause_set no_pauses;
    test_run made[MOST_AT_ONCE];
    for (unsigned i = 0; i < runs; i++) {
        made[i].pauses = &no_pauses;
    }
    for (unsigned i = 0, total = run(self, made, runs) ? runs : 0; i < total; i++) {
        run_log_note_time(self, made[i].result.time);
        count(self->natural, made[i].result.signature);
    }
}

// A real hang makes the run longer by far more than it was held.
static bool was_only_slowed(const run_log *self, const pause_set *pauses,
                            const run_result *result) {
    int64_t held = 0;
    for (unsigned i = 0; i < pauses->count; i++) {
        held += (int64_t)result->fires[i] * pauses->pauses[i].time;
        held += (int64_t)result->hits[i] * TRAP_COST;
    }
    int64_t usual = run_log_usual_time(self);
    return result->is_timeout && result->time - usual < MAX(WAITED_PER_HELD * held, usual / 2);
}

bool run_log_run_paused(run_log *self, test_run *runs, unsigned total) {
    if (!run(self, runs, total)) {
        return false;
    }
    for (test_run *each = runs; each < runs + total; each++) {
        if (was_only_slowed(self, each->pauses, &each->result)) {
            each->result.signature = NULL;
            self->slowed_runs++;
        }
        self->paused_runs++;
        count(self->provoked, each->result.signature);
    }
    return true;
}

int64_t run_log_usual_time(const run_log *self) {
    unsigned runs = self->times->len;
    return runs == 0 ? 0 : g_array_index(self->times, int64_t, (runs - 1) / 2);
}

int64_t run_log_time_limit(const run_log *self) {
    int64_t usual = run_log_usual_time(self);
    return usual == 0 ? INT64_MAX
                      : (HUNG_AFTER_USUAL_TIMES * usual) + (HUNG_AFTER_SECONDS * SECOND);
}

run_count run_log_baseline(const run_log *self, const char *signature) {
    return (run_count){self->times->len, count_of(self->natural, signature)};
}

run_count run_log_provoked(const run_log *self, const char *signature) {
    return (run_count){self->paused_runs, count_of(self->provoked, signature)};
}

const char *commonest_signature(GHashTable *counts) {
    const char *commonest = NULL;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, counts);
    for (void *signature = NULL; g_hash_table_iter_next(&iterator, &signature, NULL);) {
        int lead = (int)count_of(counts, signature) - (int)count_of(counts, commonest);
        if (lead > 0 || (lead == 0 && g_strcmp0(signature, commonest) < 0)) {
            commonest = signature;
        }
    }
    return commonest;
}

double failure_rate(run_count counts) {
    return counts.runs == 0 ? 0 : (double)counts.failures / counts.runs;
}
