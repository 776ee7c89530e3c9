#include "fuzz/cli/report.h"

#include "fuzz/cli/status.h"
#include "fuzz/report/render/report.h"
#include "fuzz/report/render/synopsis.h"

bool report_options_check(const report_options *given, const char *folder, GError **error) {
    return given->junit == NULL || report_check_junit(folder, given->junit, error);
}

void cli_print_summary(const run_summary *summary, const char *folder, const report_options *given,
                       bool json) {
    if (json) {
        json_auto_t *value = summary_to_json(summary);
        cli_print_json(value);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *page = g_build_filename(folder, "report.html", NULL);
    synopsis_append(text, summary, page, given->verbose);
    status_print(stdout, text->str);
}

int cli_report_folder(const char *folder, const report_options *given, bool json, GError **error) {
    g_autoptr(run_summary) summary = report_write_page(folder, error);
    if (summary == NULL ||
        (given->junit != NULL && !report_write_junit(folder, given->junit, NULL, error))) {
        return STATUS_USAGE;
    }
    cli_print_summary(summary, folder, given, json);
    return STATUS_CLEAN;
}

int command_report(char **argv, GError **error) {
    report_options given = {0};
    const GOptionEntry options[] = {REPORT_OPTION_ENTRIES(given), G_OPTION_ENTRY_NULL};
    command_line line;
    if (!cli_parse(argv, options, 1, 1, &line, error)) {
        return STATUS_USAGE;
    }
    g_auto(GStrv) folders = line.arguments;
    return cli_report_folder(folders[0], &given, line.json, error);
}
