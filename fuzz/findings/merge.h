// Joining output folders.
#pragma once

#include "fuzz/base/error.h"

#include <jansson.h>

// Adds to `out` whatever the folders in `sources` hold and it does not, and returns its summary, or
// NULL. The sources are only read, and may be in use.
json_t *merge_folders(const char *const *sources, const char *out, GError **error);
