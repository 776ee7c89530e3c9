// A signature's sightings on one build, as a tally holds them:
//   count
//   current: how many of them came in runs that no later one has superseded
//   seen_at: when the last run began that had one
//   comparison: {change, seed, new: rate, baseline: rate}, from a current run
//   excused: {bug: how many of them it explained}
//   new_at: when the last run began that had one which no bug explained
//   listed_at, listed_as: when a run last found those listed since, and under which bug
#pragma once

#include "fuzz/report/findings/finding.h"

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

// `seed` is that of the example that was compared, or NULL.
void sighting_set_change(json_t *self, measured_change change, const char *seed);

// What a comparison on the example with this seed has said.
change_kind sighting_change_of(const json_t *self, const char *seed);

// Fills in what follows from a finding's annotated sightings, {build: sighting}. Its `known` is
// that of its best example, and goes if it is new on any build.
void sightings_describe(const json_t *builds, finding *described);
