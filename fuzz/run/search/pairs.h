// What a job does so that a build and its baseline run the same plans.
#pragma once

#include "fuzz/run/search/life.h"

// Ends the life's JVM, and runs the same trials on the baseline.
void pairs_mirror(jvm_life *life);

// Replays a finding on both builds, if one is due.
bool pairs_replay_next(job *self);
