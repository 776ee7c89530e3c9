// Recognises the lines that report an error, and says what they point to.
#pragma once

#include "fuzz/diagnose/triage/failure.h"

typedef enum {
    WEIGHT_AFTERMATH, // a shell or CI system says that something failed
    WEIGHT_LOGGED,    // a printed stack trace, which a passing test may have too
    WEIGHT_EXIT,      // a build tool says how the test's JVM ended
    WEIGHT_DEFINITE,
    WEIGHT_DECISIVE, // it explains the errors before it
} symptom_weight;

typedef struct {
    const diagnosis *diagnosis;
    symptom_weight weight;
    char *type; // of an exception, without its package; or ""
    char *message;
    char *words;       // the end of its signature
    char *outer_words; // those from before a cause took its place, as a verdict repeats them
    char *summary;
    GString *evidence;
    uint64_t line;
    unsigned rule;    // that recognised the line, from 1
    bool needs_trace; // it is only prose unless a stack trace follows
} symptom;

// What the line reports, or NULL.
symptom *symptom_of_line(const char *text, uint64_t line);

// What jtreg's "Failed. ..." or "Error. ..." reports. It is definite if it names an exception.
symptom *symptom_of_verdict(const char *verdict, uint64_t line);

// A test's failure, of which a runner gives no more than this. Either string may be empty.
symptom *symptom_of_case(const char *type, const char *message, uint64_t line);

// Takes a line that follows an exception's frames. True if it names the exception's cause.
bool symptom_read_cause(symptom *self, const char *text, bool has_place);

// Takes one of those frames.
void symptom_read_frame(symptom *self, const char *text);

bool symptom_is_timeout(const symptom *self);

void symptom_free(symptom *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(symptom, symptom_free)

// `place` is the name of the test or of the class that failed, or NULL.
failure *symptom_failure(const symptom *self, const char *place);
