// A finding as plain text.
#pragma once

#include "fuzz/report/findings/finding.h"

// A finding in full: expected and actual, the clause, the interleaving as a table with one column a
// thread, the known bug, and the replay command.
void terminal_append_finding(GString *text, const finding *shown);

// What `explain` has found: the suspects with their evidence, the interleaving, and the window.
void terminal_append_explanation(GString *text, const json_t *explanation);
