#include "fuzz/export/bundle.h"

#include "fuzz/base/resources.h"
#include "fuzz/export/parts.h"
#include "fuzz/export/script.h"
#include "fuzz/findings/disk.h"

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
        if (g_str_has_prefix(*name, "libjvmti_fuzz") || g_str_has_suffix(*name, ".jar")) {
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

bool bundle_add_files(GHashTable *files, const export_request *request, GError **error) {
    const launch_extras *extras = &request->extras;
    if (extras->scenario_jar != NULL &&
        !add_copy(files, "scenario.jar", extras->scenario_jar, NULL)) {
        return fail_usage(error, "cannot copy '%s' into the export; give --scenario one jar file",
                          extras->scenario_jar);
    }
    g_autofree char *scenario =
        g_shell_quote(extras->scenario_jar == NULL ? "" : extras->scenario_class);
    g_autofree char *settings = g_strdup_printf("scenario=%s\nflag_prefix=--jvm-arg=\n", scenario);
    g_autoptr(GString) flags = g_string_new("set --");
    for (char **flag = extras->jvm_arguments; flag != NULL && *flag != NULL; flag++) {
        g_autofree char *quoted = g_shell_quote(*flag);
        g_string_append_printf(flags, " --jvm-arg=%s", quoted);
    }
    g_string_append(flags, " \"$@\"\n");
    files_take(files, "run.sh", script_text(request, settings, flags->str, script_of_bundle));
    return add_harness(files, error);
}
