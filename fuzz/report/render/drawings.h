// The page's pictures, as inline SVG.
#pragma once

#include "fuzz/report/findings/summary.h"
#include "fuzz/report/render/timeline.h"

// One lane a thread, with the steps numbered from 1.
void drawing_append_timeline(GString *html, const timeline *order);

// One series of the summary's history, as a staircase.
void drawing_append_history(GString *html, const run_summary *summary, const char *series,
                            const char *title);
