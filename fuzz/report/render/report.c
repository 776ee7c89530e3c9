#include "fuzz/report/render/report.h"

#include "fuzz/report/render/junit.h"
#include "fuzz/report/render/page.h"
#include "fuzz/report/render/perfetto.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

// The store removes a trace whose example it replaces, so one that is there is current.
static bool write_traces(const output_folder *folder, const run_summary *summary, GError **error) {
    FOR_EACH(const finding, shown, summary->findings) {
        g_autofree char *path =
            g_build_filename(folder->path, "findings", shown->id, FINDING_TRACE_FILE, NULL);
        if (access(path, F_OK) != 0) {
            json_auto_t *trace = perfetto_trace(shown);
            if (!disk_write_json(&folder->out, path, trace, error)) {
                return false;
            }
        }
    }
    return true;
}

run_summary *report_write_page(const char *folder, GError **error) {
    g_autoptr(output_folder) contents = folder_read(folder, error);
    if (contents == NULL) {
        return NULL;
    }
    json_auto_t *sum = folder_sum(contents, NULL);
    g_autoptr(run_summary) summary = folder_summary(contents, sum);
    g_autoptr(GString) html = g_string_new(NULL);
    page_append(html, contents, summary);
    g_autofree char *path = g_build_filename(folder, "report.html", NULL);
    return write_traces(contents, summary, error) &&
                   disk_write(&contents->out, path, html->str, html->len, error)
               ? g_steal_pointer(&summary)
               : NULL;
}

bool report_write_html(const char *folder, GError **error) {
    g_autoptr(run_summary) summary = report_write_page(folder, error);
    return summary != NULL;
}

static bool fail_junit(const char *path, GError **error) {
    return fail_usage(error, "cannot write '%s': %s; give --junit another file", path,
                      g_strerror(errno));
}

bool report_check_junit(const char *folder, const char *path, GError **error) {
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *parent = g_path_get_dirname(whole);
    g_autofree char *out = g_canonicalize_filename(folder, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        errno = EISDIR;
        return fail_junit(path, error);
    }
    return access(path, W_OK) == 0 ||
           (errno == ENOENT && (g_str_equal(parent, out) || access(parent, W_OK) == 0)) ||
           fail_junit(path, error);
}

bool report_write_junit(const char *folder, const char *path, const char *fault, GError **error) {
    // The fault may be that there is no folder, and must still be told.
    g_autoptr(output_folder) contents = folder_read(folder, fault == NULL ? error : NULL);
    if (contents == NULL && fault == NULL) {
        return false;
    }
    json_auto_t *sum = contents == NULL ? NULL : folder_sum(contents, NULL);
    g_autoptr(run_summary) summary =
        contents == NULL ? summary_new() : folder_summary(contents, sum);
    g_autoptr(GString) xml = g_string_new(NULL);
    junit_append(xml, summary, fault);
    // No rename, since the path may name a device, a FIFO or a link.
    FILE *file = fopen(path, "we");
    bool written = file != NULL && fputs(xml->str, file) >= 0;
    return (file != NULL && fclose(file) == 0 && written) || fail_junit(path, error);
}
