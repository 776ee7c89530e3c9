// What a comparison with a baseline says of a finding.
#pragma once

#include <jansson.h>

// Where several plans or runs have compared one finding, the last of these that any of them gave
// holds.
typedef enum {
    CHANGE_NONE, // it was not compared
    CHANGE_SAME,
    CHANGE_UNDECIDED,
    CHANGE_IMPROVED,
    CHANGE_REGRESSED,
} change_kind;

// "regressed"; "" for CHANGE_NONE.
const char *change_name(change_kind change);

// From the field `change` of a finding or a comparison.
change_kind change_of(const json_t *fields);

// The one of two comparisons that holds. Either may be NULL.
json_t *change_prevailing(const json_t *left, const json_t *right);
