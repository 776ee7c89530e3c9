// Reads the signatures of format 1, in plans and in known lists. No other code knows of them.
#pragma once

#include "fuzz/plan/format/plan.h"

// Rewrites a signature or a pattern that had a part of its context built in, and adds the context
// that it implies.
void migrate_signature(char signature[MAX_SIGNATURE], context_set *context);

// The same, and widens a signature that now stands for less than it did.
void migrate_expectation(expectation *expect);
