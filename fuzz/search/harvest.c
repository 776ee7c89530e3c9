#include "fuzz/search/harvest.h"

#include "fuzz/base/duration.h"
#include "fuzz/explain/example.h"
#include "fuzz/plan/seed.h"
#include "fuzz/replay/reproduce.h"

#include <string.h>

static char *history_text(const GArray *history) {
    GString *text = g_string_new("# The plans that the JVM had run, oldest first.\n");
    for (guint i = 0; i < history->len; i++) {
        g_autofree char *seed = seed_encode(&g_array_index(history, plan, i));
        g_string_append_printf(text, "%s\n", seed);
    }
    return g_string_free(text, false);
}

static bool confirm(campaign *run, runner *source, const finding_example *example,
                    const GArray *history, json_t *finding, GError **error) {
    attempt again;
    if (!reproduce(source, &example->plan, (attempt_options){2 * SECOND, true}, &again, error)) {
        return false;
    }
    runner_retire(source);
    if (again.found == NULL && source->options.interrupted()) {
        return true;
    }
    json_auto_t *fields = json_pack("{s:b}", "confirmed", again.found != NULL);
    json_object_update(finding, fields);
    g_autofree char *earlier = again.found == NULL ? history_text(history) : NULL;
    store_file file = {"history.txt", earlier, earlier == NULL ? 0 : strlen(earlier)};
    return store_amend(run->options.store, example->plan.expect, fields, &file, earlier != NULL,
                       error);
}

// A signature is announced again where it was known on one JDK and is new on another.
static void announce(campaign *run, const char *signature, bool is_new, const json_t *finding) {
    g_autofree char *as_new = g_strconcat(signature, " new", NULL);
    g_mutex_lock(&run->lock);
    if (!g_hash_table_contains(run->announced, as_new) &&
        g_hash_table_add(run->announced, g_strdup(is_new ? as_new : signature))) {
        if (is_new) {
            g_hash_table_remove(run->announced, signature);
        }
        run->options.announce(finding);
    }
    g_mutex_unlock(&run->lock);
}

static bool keep(campaign *run, runner *source, finding_example *example, const GArray *history,
                 GError **error) {
    json_auto_t *stored = store_add_example(run->options.store, example->fields, example->files,
                                            example->file_count, error);
    if (stored == NULL) {
        return false;
    }
    bool is_new = json_is_null(json_object_get(example->fields, "known"));
    bool is_shown =
        json_equal(json_object_get(stored, "seed"), json_object_get(example->fields, "seed"));
    if (is_new && is_shown && !json_is_true(json_object_get(stored, "confirmed")) &&
        !confirm(run, source, example, history, stored, error)) {
        return false;
    }
    announce(run, example->plan.expect, is_new, stored);
    return true;
}

static bool ends_run(const campaign_options *options, const char *signature, const char *label) {
    return (options->fail_fast && label == NULL) ||
           (options->until != NULL && known_bug_has(options->catalogue, options->until, signature));
}

bool harvest_trial(const workbench *bench, GError **error) {
    campaign *run = bench->run;
    territory *where = bench->where;
    runner *source = bench->runner;
    const campaign_options *options = &run->options;
    g_autoptr(GPtrArray) examples = g_ptr_array_new_with_free_func((GDestroyNotify)example_free);
    for (uint32_t i = 0; i < source->verdict.violation_count; i++) {
        const violation *found = &source->verdict.violations[i];
        const char *label = known_label(options->known, found->signature, where->jdk->version);
        if (label != NULL) {
            g_mutex_lock(&run->lock);
            g_hash_table_add(where->bugs_seen, (gpointer)label);
            g_mutex_unlock(&run->lock);
        }
        if (store_count(options->store, found->signature, where->jdk->version_text, label,
                        found->count)) {
            finding_example *example = example_new(source, found, bench->age, options->known);
            json_object_set_new(example->fields, "target", json_string(options->target->name));
            json_object_set_new(example->fields, "first_s",
                                json_real((double)(monotonic_now() - options->started) / SECOND));
            g_ptr_array_add(examples, example);
        }
        if (ends_run(options, found->signature, label)) {
            campaign_stop(run, NULL);
        }
    }
    for (guint i = 0; i < examples->len; i++) {
        if (!keep(run, source, examples->pdata[i], bench->history, error)) {
            return false;
        }
    }
    return true;
}
