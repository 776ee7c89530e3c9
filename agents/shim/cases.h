// For each invariant, a way to break it on a real JVM.
#pragma once

#include "fuzz/judge/check/invariants.h"

typedef struct {
    const char *fault; // NULL where the JDK has a bug of its own
    // Its lines, parted by semicolons. It has every capability, and is interpreted by default.
    const char *plan;
    const char *jdk;  // NULL is 25, on which the plan is clean without the fault
    bool never_clean; // since 25 has such a bug too, or only the fault leads to the check
    // Where the JVM is lost: a file of the finding, and texts that it must hold.
    const char *file;
    const char *texts[3];
} breach;

extern const breach breaches[INVARIANT_COUNT];
