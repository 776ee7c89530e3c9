// The end of a run as plain text: the builds, what was judged, a line for each finding, and last
// the verdict.
#pragma once

#include <glib.h>
#include <jansson.h>

// `page` is the path of report.html, or NULL. Unless it is `verbose`, the text fits a screen.
void synopsis_append(GString *text, const json_t *summary, const char *page, bool verbose);
