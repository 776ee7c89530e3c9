// Recognises the lines that report an error, and says what they point to.
#pragma once

#include "fuzz/triage/failure.h"
#include "fuzz/triage/hs_err.h"

typedef enum {
    WEIGHT_AFTERMATH, // a shell or CI system says that something failed
    WEIGHT_LOGGED,    // a printed stack trace, which a passing test may have too
    WEIGHT_DEFINITE,
} symptom_weight;

typedef struct {
    const diagnosis *diagnosis;
    symptom_weight weight;
    char *type;    // of an exception, without its package; or ""
    char *message; // what the signature is made of
    char *summary;
    GString *evidence;
    uint64_t line;
    bool needs_trace; // it is only prose unless a stack trace follows
} symptom;

// What the line reports, or NULL.
symptom *symptom_of_line(const char *text, uint64_t line);

// What jtreg's "Failed. ..." or "Error. ..." reports. It is definite if it names an exception.
symptom *symptom_of_verdict(const char *verdict, uint64_t line);

bool symptom_is_timeout(const symptom *self);

void symptom_free(symptom *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(symptom, symptom_free)

// `place` is the name of the test or of the class that failed, or NULL.
failure *symptom_failure(const symptom *self, const char *place);

failure *symptom_crash(const hs_err *facts, uint64_t line);
