// One signature's folder. Every example that is kept has a folder in examples/, and the best one is
// also shown at the top, with finding.json. The top can therefore always be rebuilt.
//
// `jdks` is {version: sighting}: the signature's sightings as they stand.
#pragma once

#include "fuzz/report/findings/disk.h"
#include "fuzz/report/findings/store.h"

#define FINDING_TRACE_FILE "perfetto.json"

enum {
    FINDING_EXAMPLES_PER_JDK = 2,
    FINDING_EXAMPLES = 12,
};

typedef struct {
    char *signature;
    char *id;
    char *path;
    GPtrArray *examples; // of finding
    json_t *published;   // what finding.json holds, or NULL
} stored_finding;

stored_finding *stored_new(const char *root, const char *signature);
void stored_free(stored_finding *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(stored_finding, stored_free)

// Reads ROOT/findings/ID.
stored_finding *stored_read(const char *root, const char *id, GError **error);

// What finding.json should hold; NULL before it has an example.
finding *stored_describe(const stored_finding *self, const json_t *jdks);

// The bug under which its new examples are now listed on this JDK; NULL if any of them is not.
const char *stored_relabel(const stored_finding *self, const char *jdk, store_labeller *label,
                           const void *context);

// Stores the example, unless enough better ones are held.
bool stored_add(stored_finding *self, const disk *out, const json_t *jdks, const finding *example,
                const store_file *files, size_t file_count, GError **error);

// The same for each example of the same finding in another folder.
bool stored_unite(stored_finding *self, const disk *out, const json_t *jdks,
                  const stored_finding *other, GError **error);

// Revises the best example.
bool stored_amend(stored_finding *self, const disk *out, const json_t *jdks,
                  finding_amendment amendment, const store_file *files, size_t file_count,
                  GError **error);

// Brings the top of the folder up to date, and removes the examples that are too many.
bool stored_publish(stored_finding *self, const disk *out, const json_t *jdks, GError **error);
