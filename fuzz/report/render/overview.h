// The top of the page: the verdict, the builds, and what has changed between them.
#pragma once

#include "fuzz/report/findings/summary.h"

void overview_append(GString *html, const run_summary *summary);
