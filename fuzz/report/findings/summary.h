// Every run of a folder added up: what summary.json holds, and the reports show.
#pragma once

#include "fuzz/report/findings/finding.h"

enum {
    SUMMARY_FORMAT = 1
};

typedef struct {
    json_t *totals;      // the fields of summary.json, but for its findings
    GPtrArray *findings; // those that fail a run come first
} run_summary;

// With no run and no finding.
run_summary *summary_new(void);
void summary_free(run_summary *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(run_summary, summary_free)

// Takes its totals from a sum of tallies, and sorts the findings that have been added.
void summary_complete(run_summary *self, const json_t *sum, const json_t *coverage);

// The findings are without their details.
json_t *summary_to_json(const run_summary *self);
