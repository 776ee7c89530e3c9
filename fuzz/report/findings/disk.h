// Files that appear whole or not at all. Each is written under a temporary name at the top of the
// output folder, so that one sweep there clears what a killed process left, and is then renamed.
#pragma once

#include "fuzz/base/error.h"

#include <jansson.h>

typedef struct {
    const char *root; // the output folder
    bool flushes;     // wait for the device, which only a power cut or a kernel crash calls for
} disk;

// Both create the folders above `path`.
bool disk_write(const disk *self, const char *path, const char *data, size_t size, GError **error);
bool disk_write_json(const disk *self, const char *path, const json_t *value, GError **error);
bool disk_copy(const disk *self, const char *from, const char *to, GError **error);

// A new temporary name, for a file or folder that disk_commit will put in place. Free it.
char *disk_temporary(const disk *self);
bool disk_commit(const disk *self, const char *temporary, const char *path, GError **error);

// Removes a file or a whole folder in one step.
void disk_remove(const disk *self, const char *path);

// Removes the temporary files.
void disk_sweep(const disk *self);

// The sorted names in a folder, without hidden ones; none where there is no such folder.
GStrv disk_list(const char *path);

// The JSON object in a file, or NULL.
json_t *disk_read_json(const char *path, GError **error);

// Reports `errno` for a write to `path`, and returns false.
bool disk_fail(const char *path, GError **error);
