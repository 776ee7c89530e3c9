// The versions column of a known list: "8-23", "20,21.0.0-21.0.1", "21+", "generic-all".
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/base/version.h"

// An array for ranges_contain, or NULL.
GArray *ranges_parse(const char *text, GError **error);

bool ranges_contain(const GArray *ranges, jdk_version version);
