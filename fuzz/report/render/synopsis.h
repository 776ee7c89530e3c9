// The end of a run as plain text: the builds, what was judged, a line for each finding, and last
// the verdict.
#pragma once

#include "fuzz/report/findings/summary.h"

// `page` is the path of report.html, or NULL. Unless it is `verbose`, the text fits a screen.
void synopsis_append(GString *text, const run_summary *summary, const char *page, bool verbose);
