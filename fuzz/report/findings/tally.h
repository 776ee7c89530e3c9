// A tally is the sum of some runs: {totals, sightings: {signature: {build: sighting}}}.
#pragma once

#include <jansson.h>
#include <stdint.h>

enum {
    TALLY_FORMAT = 2
};

// The totals of one run, from those that store_checkpoint takes. Function names are left out.
json_t *tally_totals_of_run(const json_t *totals, int64_t began);

// Adds a later tally to `sum`.
void tally_add(json_t *sum, const json_t *tally);

// A run answers for its folder, so what earlier ones concluded, or could not prove, no longer
// stands. Returns whether the tally has changed.
bool tally_supersede(json_t *tally);

// Notes a reason for which a lack of new findings proves nothing.
void tally_add_unproved(json_t *tally, const char *reason);
