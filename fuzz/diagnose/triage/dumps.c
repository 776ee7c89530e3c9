#include "fuzz/diagnose/triage/dumps.h"

#include "fuzz/diagnose/triage/threads.h"

#include <string.h>

enum {
    MOST_LOCKS = 10000
};

typedef struct {
    relevance rank;
    bool is_main;
    unsigned users_frames;
    failure *as_failure;
} candidate;

struct dump_reader {
    dumped_thread *thread; // being read
    candidate best;
    GHashTable *holders; // by lock, a candidate that wants no other
    GHashTable *wanted;  // locks
    bool in_deadlock_report;
    bool has_deadlock; // the dump has said so ahead of its threads
    bool has_threads;
};

static void free_holder(void *data) {
    g_autofree candidate *holder = data;
    g_clear_pointer(&holder->as_failure, failure_free);
}

dump_reader *dumps_new(void) {
    dump_reader *self = g_new0(dump_reader, 1);
    self->holders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_holder);
    self->wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return self;
}

void dumps_free(dump_reader *self) {
    g_clear_pointer(&self->best.as_failure, failure_free);
    g_clear_pointer(&self->thread, thread_free);
    g_hash_table_unref(self->holders);
    g_hash_table_unref(self->wanted);
    g_free(self);
}

// The order of the threads is chance, so it must not settle a tie.
static bool is_likelier(const candidate *one, const candidate *other) {
    if (one->rank != other->rank) {
        return one->rank > other->rank;
    }
    if (one->rank < SUSPENDED && one->is_main != other->is_main) {
        return one->is_main;
    }
    if (one->rank < SUSPENDED && one->users_frames != other->users_frames) {
        return one->users_frames > other->users_frames;
    }
    return strcmp(one->as_failure->signature, other->as_failure->signature) < 0;
}

// Takes its failure.
static void offer(dump_reader *self, candidate *offered) {
    if (is_likelier(offered, &self->best)) {
        g_clear_pointer(&self->best.as_failure, failure_free);
        self->best = *offered;
        offered->as_failure = NULL;
    }
    g_clear_pointer(&offered->as_failure, failure_free);
}

static candidate candidate_of(const dumped_thread *thread, relevance rank) {
    return (candidate){rank, thread->is_main, thread->users_frames, thread_failure(thread, rank)};
}

static void end_thread(dump_reader *self) {
    g_autoptr(dumped_thread) thread = g_steal_pointer(&self->thread);
    if (thread == NULL) {
        return;
    }
    self->has_threads |= thread->java_frames + thread->functions->len > 0;
    relevance rank = thread_relevance(thread);
    if ((self->in_deadlock_report && thread->java_frames > 0) ||
        (self->has_deadlock && rank == BLOCKED)) {
        rank = DEADLOCKED;
    }
    if (thread->wanted_lock != NULL && g_hash_table_size(self->wanted) < MOST_LOCKS) {
        g_hash_table_add(self->wanted, g_strdup(thread->wanted_lock));
    }
    for (unsigned i = 0; i < thread->locks->len && thread->place != NULL && rank != BLOCKED &&
                         g_hash_table_size(self->holders) < MOST_LOCKS;
         i++) {
        candidate holder = candidate_of(thread, HOLDS_WANTED_LOCK);
        g_hash_table_insert(self->holders, g_strdup(thread->locks->pdata[i]),
                            g_memdup2(&holder, sizeof holder));
    }
    if (rank != OF_THE_JDK && rank >= self->best.rank) {
        candidate each = candidate_of(thread, rank);
        offer(self, &each);
    }
}

bool dumps_read(dump_reader *self, const char *text, uint64_t line) {
    dumped_thread *next = thread_start(text, line);
    if (next == NULL && self->thread != NULL && thread_read(self->thread, text)) {
        return true;
    }
    end_thread(self);
    self->thread = next;
    if (*text == 'J' || *text == 'F') {
        self->in_deadlock_report = g_str_has_prefix(text, "Java stack information for the");
    }
    self->has_deadlock |= g_str_has_prefix(text, "Deadlock detected !!!");
    return next != NULL;
}

bool dumps_has_threads(const dump_reader *self) {
    return self->has_threads;
}

failure *dumps_take_failure(dump_reader *self) {
    end_thread(self);
    GHashTableIter each;
    g_hash_table_iter_init(&each, self->holders);
    for (void *lock = NULL, *holder = NULL; g_hash_table_iter_next(&each, &lock, &holder);) {
        if (g_hash_table_contains(self->wanted, lock)) {
            offer(self, holder);
        }
    }
    g_hash_table_remove_all(self->holders);
    g_hash_table_remove_all(self->wanted);
    self->best.rank = OF_THE_JDK;
    self->in_deadlock_report = self->has_deadlock = false;
    return g_steal_pointer(&self->best.as_failure);
}
