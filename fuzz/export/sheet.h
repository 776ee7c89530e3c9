// facts.txt: what a reproducer shows, where, and how often.
#pragma once

#include "fuzz/export/export.h"

// The outcome of the replays, in a sentence or two. Free it.
char *sheet_rate(const export_evidence *evidence);

// Free it.
char *sheet_text(const export_request *request);
