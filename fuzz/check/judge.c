#include "fuzz/check/judge.h"

#include <jvmti.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define AS_INVARIANT_ROW(ID, name, level, function, section, clause)                               \
    {name, #level, section, clause},

const invariant_row invariant_rows[INVARIANT_COUNT] = {INVARIANTS(AS_INVARIANT_ROW)};

bool fails(const model *at, invariant_id invariant, bool holds) {
    tally_of(at, invariant)->judged++;
    return !holds;
}

void violate(const model *at, complaint what, const char *actual, ...) {
    verdict *result = at->trial->verdict;
    result->tallies[what.invariant].violated++;
    char signature[MAX_SIGNATURE];
    (void)snprintf(signature, sizeof signature, "%s", invariant_rows[what.invariant].name);
    for (unsigned i = 0; i < MAX_FACTS; i++) {
        size_t length = strlen(signature);
        if (what.facts[i] != NULL) {
            (void)snprintf(signature + length, sizeof signature - length, "/%s", what.facts[i]);
        }
    }
    for (uint32_t i = 0; i < result->violation_count; i++) {
        if (strcmp(result->violations[i].signature, signature) == 0) {
            result->violations[i].count++;
            return;
        }
    }
    if (result->violation_count == MAX_VIOLATIONS) {
        return;
    }
    violation *first = &result->violations[result->violation_count++];
    *first = (violation){
        .invariant = what.invariant, .cause = what.cause, .proof = at->index, .count = 1};
    memcpy(first->signature, signature, sizeof signature);
    (void)snprintf(first->expected, sizeof first->expected, "%s", what.expected);
    va_list arguments;
    va_start(arguments, actual);
    (void)vsnprintf(first->actual, sizeof first->actual, actual, arguments);
    va_end(arguments);
}

#define NAMED_RESULT(name) [JVMTI_ERROR_##name] = #name

const char *result_name(int result) {
    static const char *const names[RESULT_CODES] = {
        NAMED_RESULT(NONE),
        NAMED_RESULT(INVALID_THREAD),
        NAMED_RESULT(THREAD_NOT_SUSPENDED),
        NAMED_RESULT(THREAD_SUSPENDED),
        NAMED_RESULT(THREAD_NOT_ALIVE),
        NAMED_RESULT(INVALID_OBJECT),
        NAMED_RESULT(INVALID_CLASS),
        NAMED_RESULT(INVALID_METHODID),
        NAMED_RESULT(INVALID_LOCATION),
        NAMED_RESULT(NO_MORE_FRAMES),
        NAMED_RESULT(OPAQUE_FRAME),
        NAMED_RESULT(TYPE_MISMATCH),
        NAMED_RESULT(INVALID_SLOT),
        NAMED_RESULT(DUPLICATE),
        NAMED_RESULT(NOT_FOUND),
        NAMED_RESULT(INVALID_MONITOR),
        NAMED_RESULT(NOT_MONITOR_OWNER),
        NAMED_RESULT(INTERRUPT),
        NAMED_RESULT(INVALID_TYPESTATE),
        NAMED_RESULT(UNSUPPORTED_OPERATION),
        NAMED_RESULT(NOT_AVAILABLE),
        NAMED_RESULT(MUST_POSSESS_CAPABILITY),
        NAMED_RESULT(NULL_POINTER),
        NAMED_RESULT(INVALID_EVENT_TYPE),
        NAMED_RESULT(ILLEGAL_ARGUMENT),
        NAMED_RESULT(OUT_OF_MEMORY),
        NAMED_RESULT(ACCESS_DENIED),
        NAMED_RESULT(WRONG_PHASE),
        NAMED_RESULT(INTERNAL),
        NAMED_RESULT(UNATTACHED_THREAD),
        NAMED_RESULT(INVALID_ENVIRONMENT),
    };
    return result >= 0 && result < RESULT_CODES && names[result] != NULL ? names[result]
                                                                         : "UNLISTED";
}
