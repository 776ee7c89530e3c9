// Joining output folders.
#pragma once

#include "fuzz/base/error.h"

// Adds to `out` whatever the folders in `sources` hold and it does not. The sources are only read,
// and may be in use.
bool merge_folders(const char *const *sources, const char *out, GError **error);
