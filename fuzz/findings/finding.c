#include "fuzz/findings/finding.h"

#include "fuzz/findings/builds.h"
#include "fuzz/findings/change.h"
#include "fuzz/findings/migrate.h"
#include "fuzz/findings/sighting.h"
#include "fuzz/findings/values.h"

#include <string.h>

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.+"

// The start of `label`, made safe for a path or an address, and a hash of `identity`.
static char *hashed_name(const char *label, const char *identity) {
    g_autofree char *start = g_strndup(label, MIN(strcspn(label, "/"), 40));
    g_strcanon(start, NAME_CHARACTERS, '_');
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    return g_strdup_printf("%s%s-%.10s", g_ascii_isalnum(*start) ? "" : "_", start, hash);
}

static bool is_plain_name(const char *name) {
    return *name != '\0' && *name != '.' && name[strspn(name, NAME_CHARACTERS)] == '\0';
}

static bool is_file_name(const char *name) {
    const char *const reserved[] = {"examples", "example.json", "finding.json", NULL};
    return is_plain_name(name) && !g_strv_contains(reserved, name);
}

stored_finding *finding_new(const char *root, const char *signature) {
    stored_finding *self = g_new0(stored_finding, 1);
    self->signature = g_strdup(signature);
    self->id = hashed_name(signature, signature);
    self->path = g_build_filename(root, "findings", self->id, NULL);
    self->examples = json_array();
    return self;
}

void finding_free(stored_finding *self) {
    g_free(self->signature);
    g_free(self->id);
    g_free(self->path);
    json_decref(self->examples);
    json_decref(self->published);
    g_free(self);
}

// The example's folder, or the file `name` in it.
static char *example_path(const stored_finding *self, const json_t *example, const char *name) {
    return g_build_filename(self->path, "examples", field_text(example, "example"), name, NULL);
}

static bool is_sound(const json_t *example, const char *name) {
    FOR_ITEMS(file, json_object_get(example, "files")) {
        if (!is_file_name(value_text(file))) {
            return false;
        }
    }
    return field_has_text(example, "signature") && is_plain_name(name) &&
           g_str_equal(field_text(example, "example"), name);
}

stored_finding *finding_read(const char *root, const char *id, GError **error) {
    g_autofree char *folder = g_build_filename(root, "findings", id, NULL);
    g_autofree char *examples = g_build_filename(folder, "examples", NULL);
    g_auto(GStrv) names = disk_list(examples);
    g_autoptr(stored_finding) self = NULL;
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *path = g_build_filename(examples, *name, "example.json", NULL);
        json_auto_t *example = disk_read_json(path, error);
        if (example == NULL) {
            return NULL;
        }
        migrate_example(example);
        if (self == NULL) {
            self = finding_new(root, field_text(example, "signature"));
        }
        if (!is_sound(example, *name) || !g_str_equal(self->id, id)) {
            fail_usage(error, "'%s' does not belong in its folder; move that folder away", path);
            return NULL;
        }
        json_array_append(self->examples, example);
    }
    if (self == NULL) {
        fail_usage(error, "'%s' holds no example of a finding; move it away", folder);
        return NULL;
    }
    g_autofree char *published = g_build_filename(folder, "finding.json", NULL);
    self->published = disk_read_json(published, NULL);
    return g_steal_pointer(&self);
}

// The example's label as it stands: its bug may have been listed since.
static const char *label_of(const json_t *example, const json_t *jdks) {
    const char *listed = sighting_label(json_object_get(jdks, field_text(example, "build")));
    return field_has_text(example, "known") || listed == NULL ? field_text(example, "known")
                                                              : listed;
}

static int merit(const json_t *example, const json_t *jdks) {
    const json_t *comparison =
        json_object_get(json_object_get(jdks, field_text(example, "build")), "comparison");
    bool is_compared = g_str_equal(field_text(comparison, "seed"), field_text(example, "seed"));
    return 4 * (is_compared ? (int)change_of(comparison) : 0) +
           2 * (*label_of(example, jdks) == '\0') +
           json_is_true(json_object_get(example, "confirmed"));
}

// The one that decided a comparison first, then new ones, then confirmed ones, then the oldest, so
// that what was announced stays on top.
static int compare_examples(const void *left_item, const void *right_item, void *jdks) {
    const json_t *left = *(json_t *const *)left_item;
    const json_t *right = *(json_t *const *)right_item;
    if (merit(left, jdks) != merit(right, jdks)) {
        return merit(right, jdks) - merit(left, jdks);
    }
    if (field_integer(left, "found") != field_integer(right, "found")) {
        return field_integer(left, "found") < field_integer(right, "found") ? -1 : 1;
    }
    return strcmp(field_text(left, "example"), field_text(right, "example"));
}

static size_t count_on(const json_t *examples, const char *jdk) {
    size_t count = 0;
    FOR_ITEMS(example, examples) {
        count += g_str_equal(field_text(example, "build"), jdk);
    }
    return count;
}

static json_t *example_named(const json_t *examples, const char *name) {
    FOR_ITEMS(example, examples) {
        if (g_str_equal(field_text(example, "example"), name)) {
            return example;
        }
    }
    return NULL;
}

static bool is_among(const json_t *examples, const json_t *example) {
    return example_named(examples, field_text(example, "example")) != NULL;
}

// Those worth keeping of the held examples and `candidate`, best first. Each JDK gets one before
// any gets a second.
static json_t *choose(const stored_finding *self, const json_t *candidate, const json_t *jdks) {
    json_auto_t *ranked = json_copy(self->examples);
    json_array_append(ranked, (json_t *)candidate);
    value_sort(ranked, compare_examples, jdks);
    json_t *kept = json_array();
    for (size_t round = 0; round < FINDING_EXAMPLES_PER_JDK; round++) {
        FOR_ITEMS(example, ranked) {
            if (json_array_size(kept) < FINDING_EXAMPLES && !is_among(kept, example) &&
                count_on(kept, field_text(example, "build")) == round) {
                json_array_append(kept, example);
            }
        }
    }
    return kept;
}

static bool is_wanted(const stored_finding *self, const json_t *example, const json_t *jdks) {
    json_auto_t *kept = choose(self, example, jdks);
    return !is_among(self->examples, example) && is_among(kept, example);
}

static json_t *best_example(const stored_finding *self, const json_t *jdks) {
    json_auto_t *kept = choose(self, NULL, jdks);
    return json_array_get(kept, 0);
}

json_t *finding_describe(const stored_finding *self, const json_t *jdks) {
    const json_t *best = best_example(self, jdks);
    json_t *finding = json_pack("{s:s}", "id", self->id);
    json_object_update_new(finding, json_deep_copy(best));
    json_object_update_new(finding, sightings_describe(jdks, label_of(best, jdks)));
    if (!field_has_text(finding, "known") ||
        !g_str_equal(field_text(finding, "known"), field_text(best, "known"))) {
        json_object_del(finding, "known_description");
    }
    json_object_update_new(finding, json_pack("{s:s, s:s}", "id", self->id, "jdk",
                                              builds_name(jdks, field_text(best, "build"))));
    return finding;
}

const char *finding_relabel(const stored_finding *self, const char *jdk, store_labeller *label,
                            const void *context) {
    const char *bug = NULL;
    bool has_own = count_on(self->examples, jdk) > 0;
    FOR_ITEMS(example, self->examples) {
        if (!field_has_text(example, "known") &&
            (!has_own || g_str_equal(field_text(example, "build"), jdk)) &&
            (bug = label(example, jdk, context)) == NULL) {
            return NULL;
        }
    }
    return bug;
}

static bool copy_files(const disk *out, const json_t *example, const char *from, const char *to,
                       GError **error) {
    FOR_ITEMS(file, json_object_get(example, "files")) {
        g_autofree char *source = g_build_filename(from, value_text(file), NULL);
        g_autofree char *target = g_build_filename(to, value_text(file), NULL);
        if (!disk_copy(out, source, target, error)) {
            return false;
        }
    }
    return true;
}

static void remove_top_file(const stored_finding *self, const disk *out, const char *name) {
    g_autofree char *path = g_build_filename(self->path, name, NULL);
    disk_remove(out, path);
}

// Every copy is made before the first is put in place, so that a full disk changes nothing.
static bool show_example(const stored_finding *self, const disk *out, const json_t *finding,
                         GError **error) {
    g_autofree char *source = example_path(self, finding, NULL);
    g_autofree char *staged = disk_temporary(out);
    g_autofree char *description = g_build_filename(staged, "finding.json", NULL);
    bool done = copy_files(out, finding, source, staged, error) &&
                disk_write_json(out, description, finding, error);
    if (done && self->published != NULL) {
        remove_top_file(self, out, FINDING_TRACE_FILE);
        FOR_ITEMS(old, json_object_get(self->published, "files")) {
            g_autofree char *successor = g_build_filename(staged, value_text(old), NULL);
            if (is_file_name(value_text(old)) && !g_file_test(successor, G_FILE_TEST_EXISTS)) {
                remove_top_file(self, out, value_text(old));
            }
        }
    }
    // finding.json comes last: until it is in place, the next open does all this again.
    json_auto_t *names = json_array();
    json_array_extend(names, json_object_get(finding, "files"));
    json_array_append_new(names, json_string("finding.json"));
    FOR_ITEMS(name, names) {
        g_autofree char *from = g_build_filename(staged, value_text(name), NULL);
        g_autofree char *to = g_build_filename(self->path, value_text(name), NULL);
        done = done && disk_commit(out, from, to, error);
    }
    disk_remove(out, staged);
    return done;
}

static bool same_field(const json_t *left, const json_t *right, const char *field) {
    return json_equal(json_object_get(left, field), json_object_get(right, field));
}

bool finding_publish(stored_finding *self, const disk *out, const json_t *jdks, GError **error) {
    json_auto_t *finding = finding_describe(self, jdks);
    const json_t *shown = self->published;
    if (!same_field(finding, shown, "example") || !same_field(finding, shown, "revision")) {
        if (!show_example(self, out, finding, error)) {
            return false;
        }
    } else if (!json_equal(finding, shown)) {
        g_autofree char *path = g_build_filename(self->path, "finding.json", NULL);
        if (!disk_write_json(out, path, finding, error)) {
            return false;
        }
    }
    json_decref(self->published);
    self->published = json_incref(finding);

    json_t *kept = choose(self, NULL, jdks);
    FOR_ITEMS(example, self->examples) {
        if (!is_among(kept, example)) {
            g_autofree char *path = example_path(self, example, NULL);
            disk_remove(out, path);
        }
    }
    json_decref(self->examples);
    self->examples = kept;
    return true;
}

// What an example's files come from: memory, or the folder of the same example elsewhere.
typedef struct {
    const store_file *files;
    size_t count;
    const char *folder;
} file_source;

static bool write_example(const disk *out, const char *folder, json_t *example, file_source source,
                          GError **error) {
    if (source.folder != NULL && !copy_files(out, example, source.folder, folder, error)) {
        return false;
    }
    for (size_t i = 0; i < source.count; i++) {
        const store_file *file = &source.files[i];
        if (!is_file_name(file->name)) {
            return fail_fault(error, "'%s' cannot be the name of a finding's file", file->name);
        }
        g_autofree char *path = g_build_filename(folder, file->name, NULL);
        if (!disk_write(out, path, file->data, file->size, error)) {
            return false;
        }
        json_auto_t *name = json_string(file->name);
        field_add_once(example, "files", name);
    }
    g_autofree char *path = g_build_filename(folder, "example.json", NULL);
    return disk_write_json(out, path, example, error);
}

// The whole finding is built under a temporary name, and appears with one rename.
static bool add_first(stored_finding *self, const disk *out, const json_t *jdks, json_t *example,
                      file_source source, GError **error) {
    g_autoptr(stored_finding) staged = finding_new(out->root, self->signature);
    g_free(staged->path);
    staged->path = disk_temporary(out);
    json_array_append(staged->examples, example);
    g_autofree char *folder = example_path(staged, example, NULL);
    if (!write_example(out, folder, example, source, error) ||
        !finding_publish(staged, out, jdks, error) ||
        !disk_commit(out, staged->path, self->path, error)) {
        disk_remove(out, staged->path);
        return false;
    }
    json_array_append(self->examples, example);
    self->published = json_incref(staged->published);
    return true;
}

static bool add_if_wanted(stored_finding *self, const disk *out, const json_t *jdks,
                          json_t *example, file_source source, GError **error) {
    if (json_array_size(self->examples) == 0) {
        return add_first(self, out, jdks, example, source, error);
    }
    if (!is_wanted(self, example, jdks)) {
        return true;
    }
    g_autofree char *staged = disk_temporary(out);
    g_autofree char *folder = example_path(self, example, NULL);
    if (!write_example(out, staged, example, source, error) ||
        !disk_commit(out, staged, folder, error)) {
        disk_remove(out, staged);
        return false;
    }
    json_array_append(self->examples, example);
    return finding_publish(self, out, jdks, error);
}

bool finding_add(stored_finding *self, const disk *out, const json_t *jdks, const json_t *example,
                 const store_file *files, size_t file_count, GError **error) {
    const char *jdk = field_text(example, "build");
    g_autofree char *identity = g_strconcat(jdk, "\n", field_text(example, "seed"), NULL);
    g_autofree char *name = hashed_name(jdk, identity);
    json_auto_t *copy = json_deep_copy(example);
    json_object_update_new(copy, json_pack("{s:s, s:I, s:i, s:[]}", "example", name, "found",
                                           (json_int_t)g_get_real_time(), "revision", 1, "files"));
    return add_if_wanted(self, out, jdks, copy, (file_source){files, file_count, NULL}, error);
}

static bool revise(stored_finding *self, const disk *out, const json_t *jdks, json_t *held,
                   json_t *revised, file_source source, GError **error) {
    g_autofree char *folder = example_path(self, held, NULL);
    if (!write_example(out, folder, revised, source, error)) {
        return false;
    }
    json_object_update(held, revised);
    return finding_publish(self, out, jdks, error);
}

bool finding_amend(stored_finding *self, const disk *out, const json_t *jdks, const json_t *fields,
                   const store_file *files, size_t file_count, GError **error) {
    json_t *best = best_example(self, jdks);
    json_auto_t *revised = json_deep_copy(best);
    json_object_update_new(revised, json_deep_copy(fields));
    json_object_set_new(revised, "revision", json_integer(field_integer(best, "revision") + 1));
    return revise(self, out, jdks, best, revised, (file_source){files, file_count, NULL}, error);
}

bool finding_unite(stored_finding *self, const disk *out, const json_t *jdks,
                   const stored_finding *other, GError **error) {
    json_auto_t *offered = choose(other, NULL, jdks);
    bool done = true;
    FOR_ITEMS(example, offered) {
        g_autofree char *folder = example_path(other, example, NULL);
        file_source source = {.folder = folder};
        json_t *held = example_named(self->examples, field_text(example, "example"));
        if (held == NULL) {
            done = done && add_if_wanted(self, out, jdks, example, source, error);
        } else if (field_integer(example, "revision") > field_integer(held, "revision")) {
            done = done && revise(self, out, jdks, held, example, source, error);
        }
    }
    return done;
}
