// facts.txt: what a reproducer shows, where, and how often.
#pragma once

#include "fuzz/diagnose/export/export.h"

// The outcome of the replays, in a sentence or two. Free it.
char *facts_rate(const export_evidence *evidence);

// The export's form, and whether it has been seen to work. Free it.
char *facts_form(const export_result *result);

// Free it.
char *facts_text(const export_request *request, const export_result *result);
