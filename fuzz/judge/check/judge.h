// How a check enters its conclusions in the verdict.
#pragma once

#include "fuzz/judge/check/model.h"
#include "fuzz/judge/check/results.h"

#include <stddef.h>

enum {
    MAX_FACTS = 4,
};

typedef struct {
    invariant_id invariant;
    uint32_t cause;
    // The few facts that tell one cause from another. With the invariant, those that are not NULL
    // are the signature.
    const char *facts[MAX_FACTS];
    const char *expected;
} complaint;

// Counts one judgement of the current record's thread. `cause` is the record that created the
// obligation, or NULL.
void count_judgement(const model *at, invariant_id invariant, const record *cause);

// Counts one judgement, and returns whether the invariant is broken, so that `violate` must follow.
bool fails(const model *at, invariant_id invariant, bool holds);

// The current record is the proof. `actual` is a format.
void violate(const model *at, complaint what, const char *actual, ...)
    __attribute__((format(printf, 3, 4)));

static inline check_count *counts_of(const model *at, invariant_id invariant) {
    return &at->trial->verdict->counts[invariant];
}

// Any function may give it, so it proves nothing.
bool is_universal_error(int result);

// "GetFrameCount", and "owner" or "".
const char *function_name(unsigned function);

const char *aspect_name(unsigned aspect);

// For "%.*s": a name in shared memory may have lost its end.
#define METHOD_NAME(info) MAX_METHOD_NAME, (info)->name

typedef void check_function(const checked_trial *trial);

#define AS_CHECK_DECLARATION(ID, name, level, function, ...) check_function function;

// NOLINTNEXTLINE(readability-redundant-declaration): rows may share a function.
INVARIANTS(AS_CHECK_DECLARATION)

typedef struct {
    char text[200];
} state_words;

// "ALIVE + RUNNABLE"
state_words state_name(uint32_t state);
