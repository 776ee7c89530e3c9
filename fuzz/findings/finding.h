// One signature's folder. Every example that is kept has a folder in examples/, and the best one is
// also shown at the top, with finding.json. The top can therefore always be rebuilt.
//
// `jdks` is {version: sighting}: the signature's sightings as they stand.
#pragma once

#include "fuzz/findings/disk.h"
#include "fuzz/findings/store.h"

#define FINDING_TRACE_FILE "perfetto.json"

enum {
    FINDING_EXAMPLES_PER_JDK = 2,
    FINDING_EXAMPLES = 12,
};

typedef struct {
    char *signature;
    char *id;
    char *path;
    json_t *examples;  // each has `example`, its folder's name, `files`, `found` and `revision`
    json_t *published; // what finding.json holds, or NULL
} stored_finding;

stored_finding *finding_new(const char *root, const char *signature);
void finding_free(stored_finding *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(stored_finding, finding_free)

// Reads ROOT/findings/ID.
stored_finding *finding_read(const char *root, const char *id, GError **error);

// What finding.json should hold.
json_t *finding_describe(const stored_finding *self, const json_t *jdks);

// The bug under which its new examples are now listed on this JDK; NULL if any of them is not.
const char *finding_relabel(const stored_finding *self, const char *jdk, store_labeller *label,
                            const void *context);

// Stores the example, unless enough better ones are held.
bool finding_add(stored_finding *self, const disk *out, const json_t *jdks, const json_t *example,
                 const store_file *files, size_t file_count, GError **error);

// The same for each example of the same finding in another folder.
bool finding_unite(stored_finding *self, const disk *out, const json_t *jdks,
                   const stored_finding *other, GError **error);

// Changes the best example.
bool finding_amend(stored_finding *self, const disk *out, const json_t *jdks, const json_t *fields,
                   const store_file *files, size_t file_count, GError **error);

// Brings the top of the folder up to date, and removes the examples that are too many.
bool finding_publish(stored_finding *self, const disk *out, const json_t *jdks, GError **error);
