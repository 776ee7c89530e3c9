// The search itself: new plans, mutations of the corpus, and aimed pauses.
#pragma once

#include "fuzz/run/search/life.h"

// Spends one JVM on it.
void explore(jvm_life *life);
