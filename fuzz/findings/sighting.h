// A signature's sightings on one JDK, as a tally holds them:
//   count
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

// The bug that explains most of them, or NULL while any is new: a known bug hides no other.
const char *sighting_label(const json_t *self);
