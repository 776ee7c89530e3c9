// Keeps one easy crash or hang from eating a run.
//
// For each signature that costs a JVM it learns what all of the plans that caused it had in common,
// and avoids plans that have all of that, but only while the signature has had more than its share
// of the time. So no part of the search is ever given up.
#pragma once

#include "fuzz/plan/format/plan.h"

#include <glib.h>

typedef struct steering steering;

steering *steering_new(void);
void steering_free(steering *self);

// The plan has cost this much time by ending in this signature.
void steering_blame(steering *self, const char *signature, const plan *guilty, int64_t cost);

// `spent` is all the time that has gone into this JDK.
bool steering_avoids(const steering *self, const plan *candidate, int64_t spent);
