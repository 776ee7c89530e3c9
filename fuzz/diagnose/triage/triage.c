#include "fuzz/diagnose/triage/triage.h"

#include "fuzz/base/version.h"
#include "fuzz/diagnose/triage/log.h"

enum {
    MOST_GROUPS = 2000,
    MOST_LONE_CRASHES = 2000,
    MOST_TESTS = 10,
    MOST_VERSIONS = 100
};

static void free_group(void *data) {
    failure_group *group = data;
    failure_free(group->first);
    g_ptr_array_unref(group->tests);
    g_ptr_array_unref(group->versions);
    g_free(group);
}

static void free_crashes(void *data) {
    g_queue_free_full(data, (GDestroyNotify)failure_free);
}

triage *triage_new(void) {
    triage *self = g_new0(triage, 1);
    self->files = g_ptr_array_new_with_free_func(g_free);
    self->skipped = g_ptr_array_new_with_free_func(g_free);
    self->unread = g_ptr_array_new_with_free_func(g_free);
    self->groups = g_ptr_array_new_with_free_func(free_group);
    self->by_signature = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->lone_crashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_crashes);
    return self;
}

void triage_free(triage *self) {
    g_ptr_array_unref(self->files);
    g_ptr_array_unref(self->skipped);
    g_ptr_array_unref(self->unread);
    g_ptr_array_unref(self->groups);
    g_hash_table_unref(self->by_signature);
    g_hash_table_unref(self->lone_crashes);
    g_free(self);
}

static void add_distinct(GPtrArray *texts, const char *text, unsigned most) {
    if (text != NULL && texts->len < most &&
        !g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL)) {
        g_ptr_array_add(texts, g_strdup(text));
    }
}

static int compare_positions(const failure *left, const failure *right) {
    if (left->file != right->file) {
        return left->file < right->file ? -1 : 1;
    }
    return (left->line > right->line) - (left->line < right->line);
}

static void add_to_group(triage *self, failure *taken) {
    g_autoptr(failure) found = taken;
    if (found->expected) {
        return;
    }
    failure_group *group = g_hash_table_lookup(self->by_signature, found->signature);
    // Chatter must not crowd out a crash.
    if (group == NULL && self->groups->len >= MOST_GROUPS * (found->process != NULL ? 2U : 1U)) {
        self->ungrouped++;
        return;
    }
    if (group == NULL) {
        group = g_new0(failure_group, 1);
        group->tests = g_ptr_array_new_with_free_func(g_free);
        group->versions = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(self->groups, group);
        g_hash_table_insert(self->by_signature, g_strdup(found->signature), group);
    }
    group->count++;
    add_distinct(group->tests, found->test, MOST_TESTS);
    jdk_version version;
    if (found->version != NULL && jdk_version_parse(found->version, &version)) {
        g_autofree char *text = jdk_version_text(version);
        add_distinct(group->versions, text, MOST_VERSIONS);
    }
    if (group->first == NULL || compare_positions(found, group->first) < 0) {
        g_clear_pointer(&group->first, failure_free);
        group->first = g_steal_pointer(&found);
    }
}

static void prefer(char **field, char **better) {
    if (*better != NULL) {
        g_free(*field);
        *field = g_steal_pointer(better);
    }
}

// The hs_err file knows more of the crash, and the test's output more of the test.
static failure *join_halves(failure *report, failure *output) {
    prefer(&report->test, &output->test);
    prefer(&report->jdk, &output->jdk);
    prefer(&report->command, &output->command);
    report->expected |= output->expected;
    failure_free(output);
    return report;
}

static void collect(void *context, failure *found) {
    triage *self = context;
    found->file = self->files->len - 1;
    GQueue *same =
        found->process == NULL ? NULL : g_hash_table_lookup(self->lone_crashes, found->process);
    // In containers pids repeat, so one half of a crash pairs with just one other half.
    if (same != NULL && ((failure *)g_queue_peek_head(same))->has_stack != found->has_stack) {
        failure *other = g_queue_pop_head(same);
        self->lone_count--;
        if (g_queue_is_empty(same)) {
            g_hash_table_remove(self->lone_crashes, found->process);
        }
        add_to_group(self,
                     found->has_stack ? join_halves(found, other) : join_halves(other, found));
    } else if (found->process == NULL || self->lone_count == MOST_LONE_CRASHES) {
        add_to_group(self, found);
    } else {
        if (same == NULL) {
            same = g_queue_new();
            g_hash_table_insert(self->lone_crashes, g_strdup(found->process), same);
        }
        g_queue_push_tail(same, found);
        self->lone_count++;
    }
}

log_reader *triage_open_log(triage *self, const char *name) {
    g_ptr_array_add(self->files, g_strdup(name));
    return log_open(collect, self, self->libjvm);
}

void triage_close_log(triage *self, log_reader *log) {
    g_autofree char *doubt = log_close(log);
    if (doubt != NULL) {
        g_ptr_array_add(self->unread,
                        g_strconcat(self->files->pdata[self->files->len - 1], ":", doubt, NULL));
    }
}

void triage_read_text(triage *self, const char *name, const char *text, size_t length) {
    log_reader *log = triage_open_log(self, name);
    log_feed(log, text, length);
    triage_close_log(self, log);
}

static int compare_groups(const void *left, const void *right) {
    return compare_positions((*(failure_group *const *)left)->first,
                             (*(failure_group *const *)right)->first);
}

void triage_finish(triage *self) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, self->lone_crashes);
    for (void *crashes = NULL; g_hash_table_iter_next(&each, NULL, &crashes);) {
        while (!g_queue_is_empty(crashes)) {
            add_to_group(self, g_queue_pop_head(crashes));
        }
    }
    g_ptr_array_sort(self->groups, compare_groups);
}

// jtreg's console may come before the .jtr file that has the details.
char *triage_finish_with_signature(triage *self) {
    triage_finish(self);
    const failure *chosen = NULL;
    for (guint i = 0;
         i < self->groups->len && (chosen == NULL || g_str_equal(chosen->summary, NO_DETAILS));
         i++) {
        chosen = ((const failure_group *)self->groups->pdata[i])->first;
    }
    return chosen == NULL ? NULL : g_strdup(chosen->signature);
}

char *triage_first_signature(const char *text, size_t length) {
    g_autoptr(triage) self = triage_new();
    triage_read_text(self, "", text, length);
    return triage_finish_with_signature(self);
}
