// JUnit XML with one test case for each invariant, so that CI history lines up from run to run.
#pragma once

#include "fuzz/report/findings/summary.h"

//  `fault` is the harness's own failure, or NULL.
void junit_append(GString *xml, const run_summary *summary, const char *fault);
