#include "fuzz/report/findings/stored.h"

#include "fuzz/report/findings/builds.h"

#include "fuzz/report/findings/migrate.h"
#include "fuzz/report/findings/sighting.h"
#include "fuzz/report/findings/values.h"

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

stored_finding *stored_new(const char *root, const char *signature) {
    stored_finding *self = g_new0(stored_finding, 1);
    self->signature = g_strdup(signature);
    self->id = hashed_name(signature, signature);
    self->path = g_build_filename(root, "findings", self->id, NULL);
    self->examples = finding_list_new();
    return self;
}

void stored_free(stored_finding *self) {
    g_free(self->signature);
    g_free(self->id);
    g_free(self->path);
    g_ptr_array_unref(self->examples);
    json_decref(self->published);
    g_free(self);
}

// The example's folder, or the file `name` in it.
static char *example_path(const stored_finding *self, const finding *example, const char *name) {
    return g_build_filename(self->path, "examples", example->example, name, NULL);
}

static bool is_sound(const finding *example, const char *name) {
    FOR_EACH(const char, file, example->files) {
        if (!is_file_name(file)) {
            return false;
        }
    }
    return *example->signature != '\0' && is_plain_name(name) &&
           g_str_equal(example->example, name);
}

stored_finding *stored_read(const char *root, const char *id, GError **error) {
    g_autofree char *folder = g_build_filename(root, "findings", id, NULL);
    g_autofree char *examples = g_build_filename(folder, "examples", NULL);
    g_auto(GStrv) names = disk_list(examples);
    g_autoptr(stored_finding) self = NULL;
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *path = g_build_filename(examples, *name, "example.json", NULL);
        json_auto_t *text = disk_read_json(path, error);
        if (text == NULL) {
            return NULL;
        }
        migrate_example(text);
        g_autoptr(finding) example = finding_from_json(text);
        if (self == NULL) {
            self = stored_new(root, example->signature);
        }
        if (!is_sound(example, *name) || !g_str_equal(self->id, id)) {
            fail_usage(error, "'%s' does not belong in its folder; move that folder away", path);
            return NULL;
        }
        g_ptr_array_add(self->examples, g_steal_pointer(&example));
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
static const char *label_of(const finding *example, const json_t *jdks) {
    const char *listed = sighting_label(json_object_get(jdks, example->build));
    return finding_is_known(example) || listed == NULL ? example->known : listed;
}

static int merit(const finding *example, const json_t *jdks) {
    return 4 * (int)sighting_change_of(json_object_get(jdks, example->build), example->seed) +
           2 * (*label_of(example, jdks) == '\0') + (example->confirmed == CONFIRMATION_SUCCEEDED);
}

// The one that decided a comparison first, then new ones, then confirmed ones, then the oldest, so
// that what was announced stays on top.
static int compare_examples(const void *left_item, const void *right_item, void *jdks) {
    const finding *left = *(finding *const *)left_item;
    const finding *right = *(finding *const *)right_item;
    if (merit(left, jdks) != merit(right, jdks)) {
        return merit(right, jdks) - merit(left, jdks);
    }
    if (left->found != right->found) {
        return left->found < right->found ? -1 : 1;
    }
    return strcmp(left->example, right->example);
}

static size_t count_on(const GPtrArray *examples, const char *build) {
    size_t count = 0;
    FOR_EACH(const finding, example, examples) {
        count += g_str_equal(example->build, build);
    }
    return count;
}

// The one of the examples that has the same folder, or NULL.
static finding *counterpart(const GPtrArray *examples, const finding *of) {
    FOR_EACH(finding, example, examples) {
        if (g_str_equal(example->example, of->example)) {
            return example;
        }
    }
    return NULL;
}

// Those worth keeping of the held examples and `candidate`, best first. Each JDK gets one before
// any gets a second. The list borrows them.
static GPtrArray *choose(const stored_finding *self, const finding *candidate, const json_t *jdks) {
    g_autoptr(GPtrArray) ranked = g_ptr_array_new();
    g_ptr_array_extend(ranked, self->examples, NULL, NULL);
    if (candidate != NULL) {
        g_ptr_array_add(ranked, (finding *)candidate);
    }
    g_ptr_array_sort_with_data(ranked, compare_examples, (void *)jdks);
    GPtrArray *kept = g_ptr_array_new();
    for (size_t round = 0; round < FINDING_EXAMPLES_PER_JDK; round++) {
        FOR_EACH(finding, example, ranked) {
            if (kept->len < FINDING_EXAMPLES && counterpart(kept, example) == NULL &&
                count_on(kept, example->build) == round) {
                g_ptr_array_add(kept, example);
            }
        }
    }
    return kept;
}

static bool is_wanted(const stored_finding *self, const finding *example, const json_t *jdks) {
    g_autoptr(GPtrArray) kept = choose(self, example, jdks);
    return counterpart(self->examples, example) == NULL && counterpart(kept, example) != NULL;
}

static finding *best_example(const stored_finding *self, const json_t *jdks) {
    g_autoptr(GPtrArray) kept = choose(self, NULL, jdks);
    return kept->pdata[0];
}

finding *stored_describe(const stored_finding *self, const json_t *jdks) {
    if (self->examples->len == 0) {
        return NULL;
    }
    finding *described = finding_copy(best_example(self, jdks));
    described->id = finding_text(described, self->id);
    described->jdk = finding_text(described, builds_name(jdks, described->build));
    described->known = finding_text(described, label_of(described, jdks));
    sightings_describe(jdks, described);
    return described;
}

const char *stored_relabel(const stored_finding *self, const char *jdk, store_labeller *label,
                           const void *context) {
    const char *bug = NULL;
    bool has_own = count_on(self->examples, jdk) > 0;
    FOR_EACH(const finding, example, self->examples) {
        if (!finding_is_known(example) && (!has_own || g_str_equal(example->build, jdk)) &&
            (bug = label(example, jdk, context)) == NULL) {
            return NULL;
        }
    }
    return bug;
}

static bool copy_files(const disk *out, const finding *example, const char *from, const char *to,
                       GError **error) {
    FOR_EACH(const char, file, example->files) {
        g_autofree char *source = g_build_filename(from, file, NULL);
        g_autofree char *target = g_build_filename(to, file, NULL);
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
static bool show_example(const stored_finding *self, const disk *out, const finding *shown,
                         const finding *before, const json_t *text, GError **error) {
    g_autofree char *source = example_path(self, shown, NULL);
    g_autofree char *staged = disk_temporary(out);
    g_autofree char *description = g_build_filename(staged, "finding.json", NULL);
    bool done = copy_files(out, shown, source, staged, error) &&
                disk_write_json(out, description, text, error);
    if (done && self->published != NULL) {
        remove_top_file(self, out, FINDING_TRACE_FILE);
        FOR_EACH(const char, old, before->files) {
            g_autofree char *successor = g_build_filename(staged, old, NULL);
            if (is_file_name(old) && !g_file_test(successor, G_FILE_TEST_EXISTS)) {
                remove_top_file(self, out, old);
            }
        }
    }
    // finding.json comes last: until it is in place, the next open does all this again.
    for (guint i = 0; i <= shown->files->len; i++) {
        const char *name = i < shown->files->len ? shown->files->pdata[i] : "finding.json";
        g_autofree char *from = g_build_filename(staged, name, NULL);
        g_autofree char *to = g_build_filename(self->path, name, NULL);
        done = done && disk_commit(out, from, to, error);
    }
    disk_remove(out, staged);
    return done;
}

bool stored_publish(stored_finding *self, const disk *out, const json_t *jdks, GError **error) {
    g_autoptr(finding) shown = stored_describe(self, jdks);
    json_auto_t *text = finding_to_json(shown);
    if (!json_equal(text, self->published)) {
        g_autoptr(finding) before = finding_from_json(self->published);
        g_autofree char *path = g_build_filename(self->path, "finding.json", NULL);
        if (!(g_str_equal(shown->example, before->example) && shown->revision == before->revision
                  ? disk_write_json(out, path, text, error)
                  : show_example(self, out, shown, before, text, error))) {
            return false;
        }
        json_decref(self->published);
        self->published = json_incref(text);
    }

    g_autoptr(GPtrArray) kept = choose(self, NULL, jdks);
    for (guint i = self->examples->len; i-- > 0;) {
        if (counterpart(kept, self->examples->pdata[i]) == NULL) {
            g_autofree char *path = example_path(self, self->examples->pdata[i], NULL);
            disk_remove(out, path);
            g_ptr_array_remove_index(self->examples, i);
        }
    }
    return true;
}

// What an example's files come from: memory, or the folder of the same example elsewhere.
typedef struct {
    const store_file *files;
    size_t count;
    const char *folder;
} file_source;

static bool write_example(const disk *out, const char *folder, finding *example, file_source source,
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
        if (!g_ptr_array_find_with_equal_func(example->files, file->name, g_str_equal, NULL)) {
            g_ptr_array_add(example->files, g_strdup(file->name));
        }
    }
    g_autofree char *path = g_build_filename(folder, "example.json", NULL);
    json_auto_t *text = finding_to_json(example);
    return disk_write_json(out, path, text, error);
}

// The whole finding is built under a temporary name, and appears with one rename.
static bool add_first(stored_finding *self, const disk *out, const json_t *jdks, finding *example,
                      file_source source, GError **error) {
    g_autoptr(stored_finding) staged = stored_new(out->root, self->signature);
    g_free(staged->path);
    staged->path = disk_temporary(out);
    finding *written = finding_copy(example);
    g_ptr_array_add(staged->examples, written);
    g_autofree char *folder = example_path(staged, example, NULL);
    if (!write_example(out, folder, written, source, error) ||
        !stored_publish(staged, out, jdks, error) ||
        !disk_commit(out, staged->path, self->path, error)) {
        disk_remove(out, staged->path);
        return false;
    }
    g_ptr_array_add(self->examples, finding_copy(written));
    self->published = json_incref(staged->published);
    return true;
}

static bool add_if_wanted(stored_finding *self, const disk *out, const json_t *jdks,
                          finding *example, file_source source, GError **error) {
    if (self->examples->len == 0) {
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
    g_ptr_array_add(self->examples, finding_copy(example));
    return stored_publish(self, out, jdks, error);
}

bool stored_add(stored_finding *self, const disk *out, const json_t *jdks, const finding *example,
                const store_file *files, size_t file_count, GError **error) {
    g_autofree char *identity = g_strconcat(example->build, "\n", example->seed, NULL);
    g_autofree char *name = hashed_name(example->build, identity);
    g_autoptr(finding) copy = finding_copy(example);
    copy->example = finding_text(copy, name);
    copy->found = g_get_real_time();
    copy->revision = 1;
    return add_if_wanted(self, out, jdks, copy, (file_source){files, file_count, NULL}, error);
}

static bool revise(stored_finding *self, const disk *out, const json_t *jdks, finding *held,
                   finding *revised, file_source source, GError **error) {
    g_autofree char *folder = example_path(self, held, NULL);
    if (!write_example(out, folder, revised, source, error)) {
        return false;
    }
    g_ptr_array_remove(self->examples, held);
    g_ptr_array_add(self->examples, finding_copy(revised));
    return stored_publish(self, out, jdks, error);
}

bool stored_amend(stored_finding *self, const disk *out, const json_t *jdks,
                  finding_amendment amendment, const store_file *files, size_t file_count,
                  GError **error) {
    finding *best = best_example(self, jdks);
    g_autoptr(finding) revised = finding_copy(best);
    revised->revision++;
    if (amendment.confirmed != CONFIRMATION_UNTRIED) {
        revised->confirmed = amendment.confirmed;
        revised->suspect = amendment.suspect;
    }
    if (amendment.explanation != NULL) {
        json_decref(revised->explanation);
        revised->explanation = json_deep_copy(amendment.explanation);
    }
    return revise(self, out, jdks, best, revised, (file_source){files, file_count, NULL}, error);
}

bool stored_unite(stored_finding *self, const disk *out, const json_t *jdks,
                  const stored_finding *other, GError **error) {
    g_autoptr(GPtrArray) offered = choose(other, NULL, jdks);
    bool done = true;
    FOR_EACH(finding, example, offered) {
        g_autofree char *folder = example_path(other, example, NULL);
        file_source source = {.folder = folder};
        finding *held = counterpart(self->examples, example);
        if (held == NULL) {
            done = done && add_if_wanted(self, out, jdks, example, source, error);
        } else if (example->revision > held->revision) {
            done = done && revise(self, out, jdks, held, example, source, error);
        }
    }
    return done;
}
