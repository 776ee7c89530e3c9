// One failure, as a log tells it.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef enum {
    SUSPECT_UNKNOWN,
    SUSPECT_VM,
    SUSPECT_TEST, // or its agent
    SUSPECT_HOST,
} suspect;

typedef struct {
    const char *kind; // crash, hang, deadlock, timeout, test-failure, set-up or host
    suspect suspect;
    const char *reason; // for the suspicion
} diagnosis;

// The strings are owned, and may hold any bytes. Those after `later` may be NULL.
typedef struct {
    const diagnosis *diagnosis;
    char *signature;
    char *summary;
    GString *evidence;   // lines of the log
    GPtrArray *later;    // the signatures of a few errors that followed
    char *test;          // jtreg's name for it
    char *version;       // of the JDK
    char *jdk;           // its home
    char *command;       // reruns the test; quoted for a shell
    char *process;       // of a crash: the same in its hs_err file and in the JVM's output
    bool has_stack;      // of a crash: more than the header was read
    bool involves_agent; // JVM TI was in use, so fuzzing it may bring this about
    bool expected;       // of a crash: its test passed
    unsigned file;
    uint64_t line;
} failure;

// Takes `signature`.
failure *failure_new(const diagnosis *diagnosis, GString *signature, const char *summary,
                     const char *evidence, uint64_t line);
void failure_free(failure *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(failure, failure_free)

void failure_add_later(failure *self, const char *signature);
