// What a summary comes to, in the words that the terminal, the page and the XML share. Free each
// `char *`.
#pragma once

#include "fuzz/report/findings/summary.h"

// "frame_pop on JDK 21.0.10: 4,100 trials in 10.0 s, 12 JVMs"
char *conclusion_effort(const run_summary *summary);

// "2027-01-04 13:18 UTC", for each run, and the --seed of a single one.
char *conclusion_dates(const run_summary *summary);

// "1 new finding, 2 known"
char *conclusion_verdict(const run_summary *summary);

// The findings that fail a run: the new ones or, with a baseline, those that have regressed.
size_t conclusion_failures(const run_summary *summary);

bool conclusion_judged_anything(const run_summary *summary);

// Whether a lack of failures means anything.
bool conclusion_is_proved(const run_summary *summary);

// What the runs left out, as lists by their labels: {"Never judged": [invariant], ...}.
json_t *conclusion_gaps(const run_summary *summary);

// A build's known bugs by their state, in a fixed order: {"still there": [bug], ...}.
json_t *conclusion_bugs_by_state(const json_t *build);
