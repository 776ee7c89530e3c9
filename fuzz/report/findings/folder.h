// An output folder in memory. docs/output.md describes its files.
#pragma once

#include "fuzz/report/findings/stored.h"

typedef struct {
    char *path;
    disk out;
    int lock;              // -1 where the folder is only read
    json_t *tallies;       // by name; each also has `revision` and `began`
    json_t *coverage;      // {jdk: {VM function: whether it was reached}}
    bool coverage_changed; // since it was written
    GHashTable *findings;  // stored_finding by signature
} output_folder;

// Reads a folder, also one that a run is writing to, and changes nothing.
output_folder *folder_read(const char *path, GError **error);

// Creates or locks a folder, and clears what a killed process left in it.
output_folder *folder_take(const char *path, GError **error);

void folder_free(output_folder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(output_folder, folder_free)

// Only the tallies of the folder at `path`, by name.
json_t *folder_read_tallies(const char *path, GError **error);

// The rest of it; `tallies` is NULL.
output_folder *folder_read_without_tallies(const char *path, GError **error);

// The name of the tally that runs in a taken folder add to. A copy of the folder gets another, so
// that both can be continued and then merged. Free it.
char *folder_own_tally(const output_folder *self);

bool folder_write_tally(const disk *out, const char *name, const json_t *tally, GError **error);

// The sum of the tallies, but the one named `except`, which may be NULL.
json_t *folder_sum(const output_folder *self, const char *except);

void folder_note_function(output_folder *self, const char *jdk, const char *name, bool reached);

// Creates one, with no example yet, where there is none.
stored_finding *folder_finding(output_folder *self, const char *signature);

// A signature's sightings by JDK in a sum of tallies.
json_t *folder_sightings(const json_t *sum, const char *signature);

run_summary *folder_summary(const output_folder *self, const json_t *sum);

// Writes the coverage, and what follows from the tallies: each finding.json, and summary.json.
bool folder_publish(output_folder *self, const json_t *sum, GError **error);
