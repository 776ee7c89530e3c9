// What a log says about the JDK and the command behind a failure.
#pragma once

#include "fuzz/diagnose/triage/failure.h"

// X(ID, what stands before the value)
#define ORIGIN_PROPERTIES(X)                                                                       \
    X(JDK, "-Dtest.jdk=")                                                                          \
    X(TEST, "-Dtest.name=")                                                                        \
    X(TEST_FILE, "-Dtest.file=")                                                                   \
    X(NATIVE_PATH, "-Dtest.nativepath=")                                                           \
    X(VM_OPTIONS, "-Dtest.vm.opts=")                                                               \
    X(JAVA_OPTIONS, "-Dtest.java.opts=")

typedef enum {
    ORIGIN_VERSION,
#define AS_ENUM(id, ...) ORIGIN_##id,
    ORIGIN_PROPERTIES(AS_ENUM)
#undef AS_ENUM
    ORIGIN_CASE, // a JUnit test: "some.Class", or "some.Class.method"
    ORIGIN_MEMORY,
    ORIGIN_JVM_ARGUMENTS,
    ORIGIN_JAVA_COMMAND,
    ORIGIN_CLASS_PATH,
    ORIGIN_FACTS,
} origin_fact;

typedef struct {
    char *facts[ORIGIN_FACTS]; // NULL where the log has not said
    bool names_crashed_test;   // the next line does
} origin;

// Takes any line, without its indentation.
void origin_read(origin *self, const char *text);

void origin_set(origin *self, origin_fact fact, const char *value);

// Forgets the facts from `first` on. A log states its JDK once for many tests.
void origin_forget(origin *self, origin_fact first);

// "Name" for the test dir/Name.java#id, "Class.method" for a JUnit test, or NULL. Free it.
char *origin_test_name(const origin *self);

// Gives the failure its test, JDK and command.
void origin_apply(const origin *self, failure *found);

// Appends a space and the word, quoted if a shell would act on any of it.
void shell_add_word(GString *command, const char *word);
