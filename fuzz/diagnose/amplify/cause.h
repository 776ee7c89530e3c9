// Whose race the winning pauses have opened, and where it lies.
#pragma once

#include "fuzz/diagnose/amplify/experiment.h"
#include "fuzz/judge/known/known.h"

// The strings are interned.
typedef struct {
    const char *suspect; // "vm", "test" or "cannot tell"
    const char *bug;     // or NULL
    const char *sentence;
} cause;

// The bug that a pause in this function brings out of a test that reaches these places, or NULL.
// `version` is NULL for any.
const char *cause_bug_of(const known_list *known, const char *function, const GArray *places,
                         const jdk_version *version);

// `version` is NULL where it is not known.
cause cause_of(const char *signature, const pause_set *pauses, const GArray *places,
               const known_list *known, const jdk_version *version);

// "between Cart.add:41 and :42". Free it.
char *cause_where(const char *name, const GArray *places);
