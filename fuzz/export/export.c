#include "fuzz/export/export.h"

#include "fuzz/export/script.h"
#include "fuzz/export/sheet.h"
#include "fuzz/export/support.h"
#include "fuzz/findings/disk.h"
#include "fuzz/plan/text.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

static bool is_top_level_name(const char *name) {
    static const char *const names[] = {
        "facts.txt", "plan.txt", "reproducer.c", "run.sh", "support", "TEST.ROOT", NULL};
    return g_strv_contains(names, name);
}

static bool holds_only(const char *folder, bool (*is_ours)(const char *), GError **error) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    if (entries == NULL) {
        return !g_file_test(folder, G_FILE_TEST_EXISTS) ||
               fail_usage(error, "'%s' is no folder that can be read; give --out a new one",
                          folder);
    }
    for (const char *name; (name = g_dir_read_name(entries)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!is_ours(name) || g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
            return fail_usage(error,
                              "'%s' holds '%s', which no export wrote; give --out a new folder",
                              folder, name);
        }
    }
    return true;
}

static bool is_never_ours(const char *name) {
    (void)name;
    return false;
}

bool export_check_folder(const char *folder, GError **error) {
    g_autofree char *support = g_build_filename(folder, "support", NULL);
    g_autofree char *mark = g_build_filename(support, "old_jvmti.h", NULL);
    // Someone's own run.sh or plan.txt is not an earlier export.
    bool is_export = g_file_test(mark, G_FILE_TEST_EXISTS);
    return holds_only(folder, is_export ? is_top_level_name : is_never_ours, error) &&
           holds_only(support, support_may_have, error);
}

static bool add_scenario(GHashTable *files, const char *jar, GError **error) {
    char *bytes = NULL;
    gsize size = 0;
    if (!g_file_get_contents(jar, &bytes, &size, NULL)) {
        return fail_usage(error, "cannot copy '%s' into the export; give --scenario one jar file",
                          jar);
    }
    g_hash_table_insert(files, g_strdup("support/" SCENARIO_JAR), g_bytes_new_take(bytes, size));
    return true;
}

static void remove_stale_support(const char *folder, GHashTable *files) {
    g_autofree char *support = g_build_filename(folder, "support", NULL);
    g_auto(GStrv) names = disk_list(support);
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *relative = g_build_filename("support", *name, NULL);
        g_autofree char *path = g_build_filename(support, *name, NULL);
        if (!g_hash_table_contains(files, relative)) {
            g_unlink(path);
        }
    }
}

static bool write_file(const char *folder, const char *name, GBytes *bytes, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    return g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT,
                                    g_str_equal(name, "run.sh") ? 0777 : 0666, error);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool write_files(const char *folder, GHashTable *files, GStrv *paths, GError **error) {
    g_autofree char *support = g_build_filename(folder, "support", NULL);
    if (g_mkdir_with_parents(support, 0777) != 0) {
        return fail_usage(error, "cannot create '%s': %s; give --out another folder", support,
                          g_strerror(errno));
    }
    remove_stale_support(folder, files);
    guint count = 0;
    g_autofree char **names = (char **)g_hash_table_get_keys_as_array(files, &count);
    qsort((void *)names, count, sizeof *names, compare_paths);
    for (guint i = 0; i < count; i++) {
        if (!write_file(folder, names[i], g_hash_table_lookup(files, names[i]), error)) {
            return false;
        }
    }
    *paths = g_strdupv(names);
    return true;
}

bool export_write(const export_request *request, const char *folder, GStrv *paths, GError **error) {
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    const char *jar = request->extras.scenario_jar;
    if (!support_add_files(files, &request->plan, error) ||
        (jar != NULL && !add_scenario(files, jar, error))) {
        return false;
    }
    g_autofree char *script = script_text(request);
    g_autofree char *sheet = sheet_text(request);
    g_autofree char *text = plan_text(&request->plan);
    files_put(files, "run.sh", script);
    files_put(files, "facts.txt", sheet);
    files_put(files, "plan.txt", text);
    files_put(files, "TEST.ROOT", "# Makes this folder a test suite for jtreg.\n");
    return export_check_folder(folder, error) && write_files(folder, files, paths, error);
}
