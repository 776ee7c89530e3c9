#include "fuzz/cli/report.h"

#include "fuzz/report/report.h"
#include "fuzz/report/terminal.h"

int cli_report_folder(const char *folder, const char *junit, bool json, GError **error) {
    json_auto_t *summary = report_write_page(folder, error);
    if (summary == NULL || (junit != NULL && !report_write_junit(folder, junit, NULL, error))) {
        return STATUS_USAGE;
    }
    if (json) {
        cli_print_json(summary);
        return STATUS_CLEAN;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    terminal_append_summary(text, summary);
    g_autofree char *page = g_build_filename(folder, "report.html", NULL);
    printf("%s\nReport: %s\n", text->str, page);
    return STATUS_CLEAN;
}

int command_report(char **argv, GError **error) {
    g_autofree char *junit = NULL;
    const GOptionEntry options[] = {CLI_JUNIT_OPTION(&junit), G_OPTION_ENTRY_NULL};
    command_line line;
    if (!cli_parse(argv, options, 1, 1, &line, error)) {
        return STATUS_USAGE;
    }
    g_auto(GStrv) folders = line.arguments;
    return cli_report_folder(folders[0], junit, line.json, error);
}
