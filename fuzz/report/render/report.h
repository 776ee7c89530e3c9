// The reports that are written from an output folder.
#pragma once

#include "fuzz/base/error.h"

#include "fuzz/report/findings/summary.h"

// FOLDER/report.html, and a Perfetto trace in each finding's folder.
bool report_write_html(const char *folder, GError **error);

// The same, and returns the folder's summary, or NULL.
run_summary *report_write_page(const char *folder, GError **error);

// Whether `path` could be written once the output folder exists. Nothing is opened.
bool report_check_junit(const char *folder, const char *path, GError **error);

// JUnit XML at `path`. `fault` is the harness's own failure, or NULL.
bool report_write_junit(const char *folder, const char *path, const char *fault, GError **error);
