// The reports that are written from an output folder.
#pragma once

#include "fuzz/base/error.h"

// FOLDER/report.html, and a Perfetto trace in each finding's folder.
bool report_write_html(const char *folder, GError **error);

// JUnit XML at `path`. `fault` is the harness's own failure, or NULL.
bool report_write_junit(const char *folder, const char *path, const char *fault, GError **error);
