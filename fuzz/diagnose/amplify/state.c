#include "fuzz/diagnose/amplify/state.h"

#include "fuzz/report/findings/values.h"

#include "fuzz/plan/format/text.h"

#include <jansson.h>
#include <sys/stat.h>

#define STATE_FILE "search.json"

char *state_subject(char **command, const char *libjvm) {
    struct stat build = {};
    stat(libjvm, &build);
    g_autofree char *words = g_strjoinv("\n", command);
    g_autofree char *all = g_strdup_printf("%s\n%s\n%jd %jd", words, libjvm,
                                           (intmax_t)build.st_size, (intmax_t)build.st_mtime);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
}

static void load_counts(GHashTable *counts, json_t *saved) {
    const char *signature = NULL;
    json_t *count = NULL;
    json_object_foreach(saved, signature, count) {
        char *key = (char *)g_intern_string(signature);
        g_hash_table_insert(counts, key,
                            GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) +
                                             json_integer_value(count)));
    }
}

void state_load(run_log *log, const char *folder, const char *subject) {
    g_autofree char *path = g_build_filename(folder, STATE_FILE, NULL);
    json_auto_t *saved = json_load_file(path, 0, NULL);
    if (g_strcmp0(json_string_value(json_object_get(saved, "subject")), subject) != 0) {
        return;
    }
    size_t index = 0;
    json_t *each = NULL;
    json_array_foreach(json_object_get(saved, "times"), index, each) {
        run_log_note_time(log, json_integer_value(each));
    }
    load_counts(log->natural, json_object_get(saved, "natural"));
    load_counts(log->provoked, json_object_get(saved, "provoked"));
    log->paused_runs = (unsigned)field_integer(saved, "paused_runs");
    log->slowed_runs = (unsigned)field_integer(saved, "slowed_runs");
    log->rounds = (unsigned)field_integer(saved, "rounds");
    log->lead_signature = g_intern_string(json_string_value(json_object_get(saved, "signature")));
    pause_set *lead = &log->lead;
    lead->jvm = g_intern_string(json_string_value(json_object_get(saved, "jvm")));
    json_array_foreach(json_object_get(saved, "pauses"), index, each) {
        lead->count += lead->count < PAUSE_MAX_RULES && json_is_string(each) &&
                       pause_parse(json_string_value(each), &lead->pauses[lead->count], NULL);
    }
}

static json_t *counts_json(GHashTable *counts) {
    json_t *saved = json_object();
    GHashTableIter each;
    g_hash_table_iter_init(&each, counts);
    for (void *signature = NULL, *count = NULL;
         g_hash_table_iter_next(&each, &signature, &count);) {
        json_object_set_new(saved, signature, json_integer(GPOINTER_TO_UINT(count)));
    }
    return saved;
}

bool state_save(const run_log *log, const char *folder, const char *subject, GError **error) {
    json_t *times = json_array();
    for (unsigned i = 0; i < log->times->len; i++) {
        json_array_append_new(times, json_integer(g_array_index(log->times, int64_t, i)));
    }
    json_t *pauses = json_array();
    for (unsigned i = 0; i < log->lead.count; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        pause_append(text, &log->lead.pauses[i]);
        json_array_append_new(pauses, json_string(text->str));
    }
    json_auto_t *saved = json_pack(
        "{s:s, s:o, s:o, s:o, s:i, s:i, s:i, s:s?, s:s?, s:o}", "subject", subject, "times", times,
        "natural", counts_json(log->natural), "provoked", counts_json(log->provoked), "paused_runs",
        log->paused_runs, "slowed_runs", log->slowed_runs, "rounds", log->rounds, "signature",
        log->lead_signature, "jvm", log->lead.jvm, "pauses", pauses);
    g_autofree char *text = json_dumps(saved, 0);
    g_autofree char *path = g_build_filename(folder, STATE_FILE, NULL);
    return g_file_set_contents(path, text, -1, error);
}
