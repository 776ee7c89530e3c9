// A tally is the sum of some runs: {totals, sightings: {signature: {jdk: {count, known, seen}}}}.
// `seen` is the time of the run that gave the `known` label; the latest label holds.
#pragma once

#include <jansson.h>

enum {
    TALLY_FORMAT = 2
};

// The totals of one run, from those that store_checkpoint takes. Function names are left out.
json_t *tally_totals_of_run(const json_t *totals);

// Adds a later tally to `sum`.
void tally_add(json_t *sum, const json_t *tally);

// Notes a reason for which a lack of new findings proves nothing.
void tally_add_unproved(json_t *tally, const char *reason);
