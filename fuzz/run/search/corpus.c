#include "fuzz/run/search/corpus.h"

#include "fuzz/base/resources.h"
#include "fuzz/plan/format/random.h"
#include "fuzz/plan/format/text.h"
#include "fuzz/plan/generate/targets.h"

#include <string.h>

static int compare_names(gconstpointer left, gconstpointer right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

// With `skipped`, a plan that cannot be read is named there instead of failing.
static bool read_folder(GArray *plans, const char *folder, GPtrArray *skipped, GError **error) {
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = NULL;
         directory != NULL && (name = g_dir_read_name(directory)) != NULL;) {
        if (g_str_has_suffix(name, ".plan")) {
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
        }
    }
    g_ptr_array_sort(paths, compare_names);
    for (guint i = 0; i < paths->len && plans->len < MAX_CORPUS; i++) {
        plan read;
        g_autoptr(GError) damage = NULL;
        if (plan_read_file(paths->pdata[i], &read, skipped == NULL ? error : &damage)) {
            read.expect = (expectation){0};
            g_array_append_val(plans, read);
        } else if (skipped != NULL) {
            g_ptr_array_add(skipped, g_strdup(damage->message));
        } else {
            return false;
        }
    }
    return true;
}

void corpus_read_output(GArray *plans, const char *folder, const char *target, GPtrArray *skipped) {
    g_autofree char *kept = g_build_filename(folder, "corpus", target, NULL);
    read_folder(plans, kept, skipped, NULL);
}

static bool read_target(GArray *plans, const char *folder, const char *target, GPtrArray *skipped,
                        GError **error) {
    g_autofree char *own = g_build_filename(folder, target, NULL);
    bool read = read_folder(plans, own, NULL, error);
    corpus_read_output(plans, folder, target, skipped);
    return read;
}

static int by_warm_up(gconstpointer left, gconstpointer right) {
    return (int)((const plan *)left)->warmup_ms - (int)((const plan *)right)->warmup_ms;
}

GArray *corpus_open(const char *option, const char *target, GPtrArray *skipped, GError **error) {
    g_autoptr(GArray) plans = g_array_new(false, false, sizeof(plan));
    if (g_strcmp0(option, "none") == 0) {
        return g_steal_pointer(&plans);
    }
    g_autofree char *folder = option == NULL ? resource_path("corpus") : g_strdup(option);
    bool read = read_folder(plans, folder, NULL, error) &&
                read_target(plans, folder, target, skipped, error);
    // The last target, `mixed`, also starts from the plans of the others, the quickest first.
    g_autoptr(GArray) others = g_array_new(false, false, sizeof(plan));
    for (size_t i = 0;
         read && i + 1 < TARGET_COUNT && g_str_equal(target, fuzz_targets[TARGET_COUNT - 1].name);
         i++) {
        read = read_target(others, folder, fuzz_targets[i].name, skipped, error);
    }
    g_array_sort(others, by_warm_up);
    g_array_append_vals(plans, others->data, MIN(others->len, MAX_CORPUS - plans->len));
    if (read && plans->len == 0 && option != NULL) {
        read = fail_usage(error,
                          "--corpus names '%s', which has no *.plan file for %s; give a folder "
                          "that has, or 'none'",
                          option, target);
    }
    return read ? g_steal_pointer(&plans) : NULL;
}

void corpus_add(GArray *plans, const plan *added, guint kept, uint64_t *random) {
    if (plans->len < MAX_CORPUS) {
        g_array_append_vals(plans, added, 1);
    } else if (kept < MAX_CORPUS) {
        g_array_index(plans, plan, kept + random_below(random, MAX_CORPUS - kept)) = *added;
    }
}
