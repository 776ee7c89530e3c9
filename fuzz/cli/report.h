// The end of `report` and of `merge`.
#pragma once

#include "fuzz/cli/cli.h"

// Writes the folder's page, and JUnit XML where `junit` is not NULL, and prints the summary.
int cli_report_folder(const char *folder, const char *junit, bool json, GError **error);

#define CLI_JUNIT_OPTION(path)                                                                     \
    {"junit", 0, 0, G_OPTION_ARG_FILENAME, (void *)(path), "Also write JUnit XML", "FILE"}
