// The comparison of a build with its baseline: which sightings deserve a case, which case is
// replayed next, and what follows for each finding. Any thread may use it.
#pragma once

#include "fuzz/judge/baseline/case.h"
#include "fuzz/report/describe/example.h"

typedef struct comparison comparison;

// Opens a case for each finding that the store holds. `shards` is the number of runs that share the
// risk of a false `regressed`.
comparison *comparison_new(jdk *const builds[SIDE_COUNT], store *findings, uint64_t shards);
void comparison_free(comparison *self);

typedef enum {
    SEEN_IN_SEARCH,
    SEEN_IN_PAIRED_SEARCH, // of a plan that the other build runs as often
    SEEN_IN_REPLAY,
} sighting_source;

// Notes a violation, and returns whether comparison_open_case should follow.
bool comparison_note(comparison *self, build_side side, const violation *found,
                     sighting_source source);

// Takes the example, and stores it if its case decides that the finding has changed. `cost` is the
// time of its trial.
void comparison_open_case(comparison *self, build_side side, const violation *found,
                          finding_example *example, int64_t cost);

// The case whose next pair is due, or NULL. It is the caller's until comparison_end_pair. Past the
// run's `duration`, only a likely regression is due.
comparison_case *comparison_begin_pair(comparison *self, int64_t elapsed, int64_t duration);

// `pair` is NULL if it says nothing. Where this has decided that the finding regressed,
// `*regressed` becomes the stored finding.
bool comparison_end_pair(comparison *self, comparison_case *replayed, const hit_count *pair,
                         int64_t time, uint64_t *random, finding **regressed, GError **error);

// Adds a sentence for each finding of the new build that is neither known nor open to comparison.
void comparison_add_gaps(comparison *self, json_t *gaps);
