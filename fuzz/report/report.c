#include "fuzz/report/report.h"

#include "fuzz/findings/values.h"
#include "fuzz/report/junit.h"
#include "fuzz/report/page.h"
#include "fuzz/report/perfetto.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

// The store removes a trace whose example it replaces, so one that is there is current.
static bool write_traces(const output_folder *folder, const json_t *findings, GError **error) {
    FOR_ITEMS(finding, findings) {
        g_autofree char *path = g_build_filename(
            folder->path, "findings", field_text(finding, "id"), FINDING_TRACE_FILE, NULL);
        if (access(path, F_OK) != 0) {
            json_auto_t *trace = perfetto_trace(finding);
            if (!disk_write_json(&folder->out, path, trace, error)) {
                return false;
            }
        }
    }
    return true;
}

json_t *report_write_page(const char *folder, GError **error) {
    g_autoptr(output_folder) contents = folder_read(folder, error);
    if (contents == NULL) {
        return NULL;
    }
    json_auto_t *sum = folder_sum(contents, NULL);
    json_auto_t *summary = folder_summary(contents, sum);
    json_auto_t *findings = folder_findings(contents, sum);
    g_autoptr(GString) html = g_string_new(NULL);
    page_append(html, contents, summary, findings);
    g_autofree char *path = g_build_filename(folder, "report.html", NULL);
    return write_traces(contents, findings, error) &&
                   disk_write(&contents->out, path, html->str, html->len, error)
               ? json_incref(summary)
               : NULL;
}

bool report_write_html(const char *folder, GError **error) {
    json_auto_t *summary = report_write_page(folder, error);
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
    json_auto_t *summary = contents == NULL ? NULL : folder_summary(contents, sum);
    json_auto_t *findings = contents == NULL ? NULL : folder_findings(contents, sum);
    g_autoptr(GString) xml = g_string_new(NULL);
    junit_append(xml, summary, findings, fault);
    // No rename, since the path may name a device, a FIFO or a link.
    FILE *file = fopen(path, "we");
    bool written = file != NULL && fputs(xml->str, file) >= 0;
    return (file != NULL && fclose(file) == 0 && written) || fail_junit(path, error);
}
