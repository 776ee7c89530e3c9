#include "fuzz/report/findings/merge.h"

#include "fuzz/report/findings/folder.h"
#include "fuzz/report/findings/tally.h"
#include "fuzz/report/findings/values.h"

#include <unistd.h>

// Only one folder ever adds to a tally, so a later revision holds all that an earlier one did.
static bool is_later(const json_t *tally, const json_t *tallies, const char *name) {
    const json_t *held = json_object_get(tallies, name);
    return held == NULL || field_integer(tally, "revision") > field_integer(held, "revision");
}

static json_t *latest_tallies(const char *const *sources, GError **error) {
    json_auto_t *latest = json_object();
    for (; *sources != NULL; sources++) {
        json_auto_t *tallies = folder_read_tallies(*sources, error);
        if (tallies == NULL) {
            return NULL;
        }
        FOR_FIELDS(name, tally, tallies) {
            if (is_later(tally, latest, name)) {
                json_object_set(latest, name, tally);
            }
        }
    }
    return json_incref(latest);
}

static bool unite_corpus(const output_folder *into, const char *source, GError **error) {
    g_autofree char *corpus = g_build_filename(source, "corpus", NULL);
    g_auto(GStrv) targets = disk_list(corpus);
    for (char **target = targets; *target != NULL; target++) {
        g_autofree char *folder = g_build_filename(corpus, *target, NULL);
        g_auto(GStrv) plans = disk_list(folder);
        for (char **plan = plans; *plan != NULL; plan++) {
            g_autofree char *from = g_build_filename(folder, *plan, NULL);
            g_autofree char *to = g_build_filename(into->path, "corpus", *target, *plan, NULL);
            if (access(to, F_OK) != 0 && !disk_copy(&into->out, from, to, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool unite(output_folder *into, const json_t *sum, const char *source, GError **error) {
    g_autoptr(output_folder) other = folder_read_without_tallies(source, error);
    if (other == NULL) {
        return false;
    }
    FOR_FIELDS(jdk, functions, other->coverage) {
        FOR_FIELDS(name, reached, functions) {
            folder_note_function(into, jdk, name, json_is_true(reached));
        }
    }
    GHashTableIter findings;
    g_hash_table_iter_init(&findings, other->findings);
    for (void *signature = NULL, *stored = NULL;
         g_hash_table_iter_next(&findings, &signature, &stored);) {
        if (!stored_unite(folder_finding(into, signature), &into->out,
                          folder_sightings(sum, signature), stored, error)) {
            return false;
        }
    }
    return unite_corpus(into, source, error);
}

// What stands in a tally's place until its findings are in, so that a merge that is cut short says
// so.
static bool write_stand_in(const output_folder *into, const char *name, GError **error) {
    json_auto_t *stand_in = json_pack("{s:i}", "format", TALLY_FORMAT);
    json_object_update_new(stand_in, json_deep_copy(json_object_get(into->tallies, name)));
    tally_add_unproved(stand_in, "a merge into this folder was cut short; run it again");
    return folder_write_tally(&into->out, name, stand_in, error);
}

bool merge_folders(const char *const *sources, const char *out, GError **error) {
    // First, so that a wrong source is refused before anything is written.
    json_auto_t *tallies = latest_tallies(sources, error);
    g_autoptr(output_folder) into = tallies == NULL ? NULL : folder_take(out, error);
    if (into == NULL) {
        return false;
    }
    json_auto_t *later = json_object();
    bool done = true;
    FOR_FIELDS(name, tally, tallies) {
        if (is_later(tally, into->tallies, name)) {
            done = done && write_stand_in(into, name, error);
            json_object_set(later, name, tally);
        }
    }
    json_object_update(into->tallies, later);
    json_auto_t *sum = folder_sum(into, NULL);
    for (; *sources != NULL; sources++) {
        done = done && unite(into, sum, *sources, error);
    }
    FOR_FIELDS(name, tally, later) {
        done = done && folder_write_tally(&into->out, name, tally, error);
    }
    return done && folder_publish(into, sum, error);
}
