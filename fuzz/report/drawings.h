// The page's pictures, as inline SVG.
#pragma once

#include "fuzz/report/interleaving.h"

// One lane a thread, with the steps numbered from 1.
void drawing_append_timeline(GString *html, const interleaving *order);

// One series of the summary's history, as a staircase.
void drawing_append_history(GString *html, const json_t *summary, const char *series,
                            const char *title);
