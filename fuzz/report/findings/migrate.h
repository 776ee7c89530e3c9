// Reads the tallies of format 1. No other code knows of them.
#pragma once

#include <jansson.h>

// Rewrites a tally of an earlier format, and leaves a current one as it is.
void migrate_tally(json_t *tally);

// In format 1, a build's id is its version.
void migrate_example(json_t *example);
