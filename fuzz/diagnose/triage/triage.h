// Reads logs, and groups their failures by signature.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/diagnose/triage/failure.h"

// The signature of the first failure in a run's output, or NULL if it shows none. Free it.
char *triage_first_signature(const char *text, size_t length);

// The same for a file or a jtreg work folder; NULL too if it is empty or cannot be read.
char *triage_first_signature_at(const char *path);

typedef struct {
    failure *first;
    uint64_t count;
    GPtrArray *tests;    // a few names
    GPtrArray *versions; // each as jdk_version_text gives it
} failure_group;

typedef struct {
    const char *libjvm; // see log_open; the caller may set it
    GPtrArray *files;   // the names of those that were read; failure.file is an index
    GPtrArray *skipped; // a sentence for each file that is empty or not text
    GPtrArray
        *unread; // a sentence for each file that may tell of a failure in a form that is not known
    GPtrArray *groups;  // failure_group; by first appearance, once finished
    uint64_t ungrouped; // failures that came after the last group that there is room for
    GHashTable *by_signature;
    GHashTable *lone_crashes; // by process: seen in the output or in an hs_err file, not yet both
    unsigned lone_count;
} triage;

triage *triage_new(void);
void triage_free(triage *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(triage, triage_free)

void triage_read_text(triage *self, const char *name, const char *text, size_t length);

// Reads a file, which may be gzipped; the logs in a folder; or standard input for "-".
bool triage_read_path(triage *self, const char *path, GError **error);

// Call it once, after the last read.
void triage_finish(triage *self);

// The same, and returns the signature of the first failure, or NULL. Free it.
char *triage_finish_with_signature(triage *self);

// For readers: starts the log called `name`.
struct log_reader *triage_open_log(triage *self, const char *name);
void triage_close_log(triage *self, struct log_reader *log);
