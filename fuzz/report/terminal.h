// The report as plain text.
#pragma once

#include <glib.h>
#include <jansson.h>

// A finding in full: expected and actual, the clause, the interleaving as a table with one column a
// thread, the known bug, and the replay command. It may lack the fields that only the store adds.
void terminal_append_finding(GString *text, const json_t *finding);

// The end of a run: how often each invariant was judged, which never were, what was skipped, and a
// line for each finding.
void terminal_append_summary(GString *text, const json_t *summary);
