#include "fuzz/diagnose/export/bundle.h"

#include "fuzz/base/resources.h"
#include "fuzz/diagnose/export/parts.h"
#include "fuzz/diagnose/export/script.h"
#include "fuzz/report/findings/disk.h"
#include "fuzz/run/jvm/agents.h"

#include <link.h>

#define LIBRARY_FOLDER "harness/lib/jvmti-fuzz/"

static bool add_copy(GHashTable *files, const char *name, const char *path, GError **error) {
    char *bytes = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &bytes, &size, error)) {
        return false;
    }
    g_hash_table_insert(files, g_strdup(name), g_bytes_new_take(bytes, size));
    return true;
}

// The C library and the loader must be the machine's own.
static int note_library(struct dl_phdr_info *library, size_t, void *paths) {
    if (library->dlpi_name[0] == '/' &&
        !g_regex_match_simple("/(ld-linux[^/]*|lib(c|m|dl|pthread|rt|resolv|util))\\.so[^/]*$",
                              library->dlpi_name, G_REGEX_RAW, 0)) {
        g_ptr_array_add(paths, g_strdup(library->dlpi_name));
    }
    return 0;
}

static bool add_harness(GHashTable *files, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    dl_iterate_phdr(note_library, paths);
    g_autofree char *installed = resource_path("");
    g_auto(GStrv) names = disk_list(installed);
    for (char **name = names; *name != NULL; name++) {
        if (g_str_has_prefix(*name, "libjvmti_fuzz") || g_str_equal(*name, "libheap_guard.so") ||
            g_str_has_suffix(*name, ".jar")) {
            g_ptr_array_add(paths, resource_path(*name));
        }
    }
    g_autofree char *known = resource_path("corpus/known-bugs.txt");
    bool done = add_copy(files, "harness/bin/jvmti-fuzz", "/proc/self/exe", error) &&
                add_copy(files, LIBRARY_FOLDER "corpus/known-bugs.txt", known, error);
    for (guint i = 0; done && i < paths->len; i++) {
        g_autofree char *name =
            g_strconcat(LIBRARY_FOLDER, strrchr(paths->pdata[i], '/') + 1, NULL);
        done = add_copy(files, name, paths->pdata[i], error);
    }
    return done;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the packages
static bool add_tree(GHashTable *files, const char *name, const char *path, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return add_copy(files, name, path, error);
    }
    g_auto(GStrv) entries = disk_list(path);
    bool done = true;
    for (char **entry = entries; done && *entry != NULL; entry++) {
        g_autofree char *inner_name = g_build_filename(name, *entry, NULL);
        g_autofree char *inner_path = g_build_filename(path, *entry, NULL);
        bool may_circle = g_file_test(inner_path, G_FILE_TEST_IS_SYMLINK) &&
                          g_file_test(inner_path, G_FILE_TEST_IS_DIR);
        done = may_circle || add_tree(files, inner_name, inner_path, error);
    }
    return done;
}

static void append_quoted(GString *words, const char *text) {
    g_autofree char *quoted = g_shell_quote(text);
    g_string_append(words, quoted);
}

// Copies one of the user's files or folders, and appends the copy's path, then `rest`, for the
// shell.
static bool add_users(GHashTable *files, GString *words, const char *path, const char *rest,
                      GError **error) {
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *name = g_strdup_printf("yours/%u/%s", g_hash_table_size(files), base);
    g_autofree char *word = g_strconcat("/", name, rest, NULL);
    append_quoted(g_string_append(words, "\"$here\""), word);
    return add_tree(files, name, path, error);
}

static bool add_scenario(GHashTable *files, GString *words, const launch_extras *extras,
                         GError **error) {
    g_auto(GStrv) entries = g_strsplit(extras->scenario_path, ":", 0);
    g_string_append(words, " --scenario=");
    bool done = true;
    for (char **entry = entries; done && *entry != NULL; entry++) {
        bool has_jars = g_str_has_suffix(*entry, "/*");
        (*entry)[strlen(*entry) - has_jars] = '\0';
        done = add_users(files, words, *entry, has_jars ? "/*:" : ":", error);
    }
    append_quoted(words, extras->scenario_class);
    return done;
}

bool bundle_add_files(GHashTable *files, const export_request *request, GError **error) {
    const launch_extras *extras = &request->extras;
    g_autoptr(GString) words = g_string_new("set --");
    bool done = extras->scenario_path == NULL || add_scenario(files, words, extras, error);
    for (char **flag = extras->jvm_arguments; flag != NULL && *flag != NULL; flag++) {
        append_quoted(g_string_append(words, " --jvm-arg="), *flag);
    }
    for (char **agent = extras->agents; done && agent != NULL && *agent != NULL; agent++) {
        g_autofree char *path = agents_path(*agent);
        g_string_append(words, " --agent=");
        if (*path == '/') {
            done = add_users(files, words, path, *agent + strlen(path), error);
        } else {
            append_quoted(words, *agent);
        }
    }
    g_string_append(words, extras->command == NULL ? " \"$@\"" : " \"$@\" --");
    for (char **word = extras->command; word != NULL && *word != NULL; word++) {
        append_quoted(g_string_append_c(words, ' '), *word);
    }
    if (extras->command != NULL) {
        g_autofree char *folder = g_get_current_dir();
        append_quoted(g_string_append(words, "\ncd "), folder);
        g_string_append(words, " || fail \"the command's folder is gone\"");
    }
    g_string_append_c(words, '\n');
    files_take(files, "run.sh",
               script_text(request, "flag_prefix=--jvm-arg=\n", words->str, script_of_bundle));
    return done && add_harness(files, error);
}
