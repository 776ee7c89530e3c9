#include "fuzz/diagnose/export/export.h"

#include "fuzz/base/duration.h"
#include "fuzz/base/files.h"
#include "fuzz/base/text.h"
#include "fuzz/diagnose/export/bundle.h"
#include "fuzz/diagnose/export/facts.h"
#include "fuzz/diagnose/export/script.h"
#include "fuzz/diagnose/export/source.h"
#include "fuzz/plan/format/text.h"
#include "fuzz/run/jvm/cleanup.h"

enum {
    USUAL_SECONDS = 10,
    MARGIN = 6, // run.sh tries this many times as long as the bug is expected to take
};

void export_result_clear(export_result *self) {
    g_free(self->no_source);
    g_free(self->unconfirmed);
    g_strfreev(self->paths);
}

bool export_has_source_form(const export_request *request) {
    g_autoptr(GHashTable) files = files_new();
    g_autofree char *obstacle = source_add_files(files, request);
    return obstacle == NULL;
}

// The files but for facts.txt, in the form that `result` has so far; or NULL.
static GHashTable *files_of(const export_request *request, export_result *result, GError **error) {
    g_autoptr(GHashTable) files = files_new();
    files_take(files, "plan.txt", plan_text(&request->plan));
    if (result->no_source == NULL) {
        result->no_source = source_add_files(files, request);
    }
    return result->no_source == NULL || bundle_add_files(files, request, error)
               ? g_steal_pointer(&files)
               : NULL;
}

static bool confirm(export_request *request, export_result *result, GError **error) {
    const export_evidence *seen = &request->evidence;
    g_autoptr(GHashTable) files = files_of(request, result, error);
    g_autofree char *folder = g_build_filename(cleanup_folder(), "export", NULL);
    script_outcome outcome;
    remove_tree(folder);
    if (files == NULL || !files_write(files, folder, error) ||
        !script_run(
            folder, seen->jdk,
            MAX(request->seconds, (unsigned)MIN(MARGIN * (seen->run_limit / SECOND), 86400)),
            &outcome, error)) {
        return false;
    }
    g_autofree char *last_line = outcome.last_line;
    g_clear_pointer(&result->unconfirmed, g_free);
    if (outcome.status == STATUS_FOUND) {
        result->time_to_show = outcome.elapsed;
        request->seconds = MAX(request->seconds, (unsigned)(MARGIN * outcome.elapsed / SECOND));
    } else {
        result->unconfirmed = g_strdup_printf("its run.sh said \"%s\"", last_line);
    }
    return true;
}

static bool choose_form(export_request *request, export_result *result, GError **error) {
    if (request->evidence.finding == NULL) {
        result->unconfirmed = g_strdup("the finding has not been seen on this JDK");
        return true;
    }
    g_autofree char *compiler = g_find_program_in_path("cc");
    if (compiler == NULL && g_getenv("CC") == NULL && export_has_source_form(request)) {
        result->unconfirmed = g_strdup("this machine has no C compiler");
        return true;
    }
    if (!confirm(request, result, error)) {
        return false;
    }
    if (result->unconfirmed == NULL || result->no_source != NULL) {
        return true;
    }
    result->no_source = g_strdup_printf("the source did not show the bug: %s", result->unconfirmed);
    return confirm(request, result, error);
}

bool export_write(export_request *request, const char *folder, export_result *result,
                  GError **error) {
    request->seconds = USUAL_SECONDS + (MARGIN * request->plan.warmup_ms / 1000);
    g_autoptr(GHashTable) files =
        choose_form(request, result, error) ? files_of(request, result, error) : NULL;
    if (files == NULL) {
        return false;
    }
    files_take(files, "facts.txt", facts_text(request, result));
    guint count = 0;
    g_autofree char **names = (char **)g_hash_table_get_keys_as_array(files, &count);
    qsort((void *)names, count, sizeof *names, text_compare);
    result->paths = g_strdupv(names);
    return files_write(files, folder, error);
}
