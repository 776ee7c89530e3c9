// How reports name builds. A folder knows a build by its id, "21.0.10#9ae0daaf", and a report
// leaves the digest out unless another build of the folder needs the same name.
#pragma once

#include <jansson.h>

// Gives each build of a sum of tallies, in its totals and its sightings, a `name`. A sighting also
// gets `is_compared` if its build is one of a comparison.
void builds_annotate(json_t *sum);

// `annotated` is {id: {name}}.
const char *builds_name(const json_t *annotated, const char *id);
