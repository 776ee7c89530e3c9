// The end of `run`, `report` and `merge`.
#pragma once

#include "fuzz/cli/cli.h"
#include "fuzz/report/findings/summary.h"

typedef struct {
    char *junit; // or NULL
    gboolean verbose;
} report_options;

#define REPORT_OPTION_ENTRIES(given)                                                               \
    {                                                                                              \
        "junit", 0, 0, G_OPTION_ARG_FILENAME, (void *)&(given).junit, "Also write JUnit XML",      \
        "FILE"},                                                                                   \
    {                                                                                              \
        "verbose", 0, 0, G_OPTION_ARG_NONE, &(given).verbose, "Print every finding and count",     \
            NULL                                                                                   \
    }

// Refuses, before any work is done, what would fail after it.
bool report_options_check(const report_options *given, const char *folder, GError **error);

void cli_print_summary(const run_summary *summary, const char *folder, const report_options *given,
                       bool json);

// Writes the folder's page and JUnit XML, and prints the summary.
int cli_report_folder(const char *folder, const report_options *given, bool json, GError **error);
