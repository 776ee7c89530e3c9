// A signature's sightings on one build, as a tally holds them:
//   count
//   current: how many of them came in runs that no later one has superseded
//   seen_at: when the last run began that had one
//   comparison: what store_set_comparison was given in a current run
//   excused: {bug: how many of them it explained}
//   new_at: when the last run began that had one which no bug explained
//   listed_at, listed_as: when a run last found those listed since, and under which bug
#pragma once

#include <jansson.h>
#include <stdint.h>

// Adds sightings of a run that began at `time`. `bug` is NULL for new ones. Returns how many with
// that label there were before.
uint64_t sighting_count(json_t *self, const char *bug, uint64_t count, int64_t time);

// The new ones from before `time` are now listed.
void sighting_list(json_t *self, const char *bug, int64_t time);

void sighting_add(json_t *sum, const json_t *more);

// They are now those of an earlier run. Returns whether that is news.
bool sighting_supersede(json_t *self);

// The bug that explains most of them, or NULL while any is new: a known bug hides no other.
const char *sighting_label(const json_t *self);

// The fields of a finding that follow from its annotated sightings, {build: sighting}. `known` is
// the label of its best example, or "".
json_t *sightings_describe(const json_t *builds, const char *known);
