#include "fuzz/report/findings/merge.h"
#include "fuzz/cli/report.h"

int command_merge(char **argv, GError **error) {
    g_autofree char *out = NULL;
    report_options given = {0};
    const GOptionEntry options[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, (void *)&out, "The folder to create, or to add to",
         "DIR"},
        REPORT_OPTION_ENTRIES(given),
        G_OPTION_ENTRY_NULL,
    };
    command_line line;
    if (!cli_parse(argv, options, 1, G_MAXUINT, &line, error)) {
        return STATUS_USAGE;
    }
    g_auto(GStrv) folders = line.arguments;
    if (out == NULL) {
        fail_usage(error, "--out is missing; name the folder to merge into");
        return STATUS_USAGE;
    }
    return report_options_check(&given, out, error) &&
                   merge_folders((const char *const *)folders, out, error)
               ? cli_report_folder(out, &given, line.json, error)
               : STATUS_USAGE;
}
