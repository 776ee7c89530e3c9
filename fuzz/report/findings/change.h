// What a comparison with a baseline says of a finding.
#pragma once

#include <jansson.h>
#include <stdint.h>

typedef enum {
    SIDE_NEW,
    SIDE_BASELINE,
    SIDE_COUNT,
} build_side;

typedef struct {
    uint64_t hits;
    uint64_t checks; // at least as many
} hit_count;

// Where several plans or runs have compared one finding, the last of these that any of them gave
// holds.
typedef enum {
    CHANGE_NONE, // it was not compared
    CHANGE_SAME,
    CHANGE_UNDECIDED,
    CHANGE_IMPROVED,
    CHANGE_REGRESSED,
} change_kind;

typedef struct {
    change_kind kind;
    hit_count counts[SIDE_COUNT];
} measured_change;

// "regressed"; "" for CHANGE_NONE.
const char *change_name(change_kind change);

// Whether `other` holds instead of `held`.
bool change_prevails(measured_change other, measured_change held);

// {new: rate, baseline: rate}, where a rate is {hits, checks, rate, interval}.
json_t *change_rates_to_json(measured_change change);

// From the field `change` of one object, and the rates in another.
measured_change change_from_json(const json_t *named, const json_t *rates);
