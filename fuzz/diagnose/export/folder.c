#include "fuzz/diagnose/export/folder.h"

#include "fuzz/base/files.h"
#include "fuzz/run/jvm/cleanup.h"

#include <errno.h>

static const char *const top_names[] = {"agent.c", "facts.txt", "harness",   "pauses.h", "plan.txt",
                                        "run.sh",  "Test.java", "TEST.ROOT", "yours",    NULL};

GHashTable *files_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

void files_take(GHashTable *files, const char *path, char *text) {
    g_hash_table_insert(files, g_strdup(path), g_bytes_new_take(text, strlen(text)));
}

bool export_check_folder(const char *folder, GError **error) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    if (entries == NULL) {
        return !g_file_test(folder, G_FILE_TEST_EXISTS) ||
               fail_usage(error, "'%s' is no folder that can be read; give --out a new one",
                          folder);
    }
    // Someone's own run.sh or Test.java is not an earlier export.
    g_autofree char *facts_path = g_build_filename(folder, "facts.txt", NULL);
    g_autofree char *facts = NULL;
    bool is_export =
        g_file_get_contents(facts_path, &facts, NULL, NULL) && strstr(facts, EXPORT_MARK);
    for (const char *name; (name = g_dir_read_name(entries)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!is_export || !g_strv_contains(top_names, name) ||
            g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
            return fail_usage(
                error, "'%s' holds '%s', which is no part of an export; give --out a new folder",
                folder, name);
        }
    }
    return true;
}

static bool write_file(const char *folder, const char *name, GBytes *bytes, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_mkdir_with_parents(parent, 0777) != 0) {
        return fail_usage(error, "cannot create '%s': %s; give --out another folder", parent,
                          g_strerror(errno));
    }
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    bool is_program = g_str_equal(name, "run.sh") || strstr(name, "/bin/") != NULL;
    return g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT,
                                    is_program ? 0777 : 0666, error);
}

bool files_write(GHashTable *files, const char *folder, GError **error) {
    if (!export_check_folder(folder, error)) {
        return false;
    }
    for (const char *const *name = top_names; *name != NULL; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (!g_hash_table_contains(files, *name)) {
            remove_tree(path);
        }
    }
    GHashTableIter each;
    void *name = NULL;
    void *bytes = NULL;
    for (g_hash_table_iter_init(&each, files); g_hash_table_iter_next(&each, &name, &bytes);) {
        if (!write_file(folder, name, bytes, error)) {
            return false;
        }
    }
    return true;
}
