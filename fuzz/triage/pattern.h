// Regular expressions over lines of any bytes, compiled on first use.
#pragma once

#include <glib.h>

typedef struct {
    const char *source;
    GRegex *compiled;
} pattern;

#define PATTERN(name, regex) static pattern name = {.source = (regex)}

enum {
    PATTERN_GROUPS = 5
};

// The whole match and its groups, "" for those that took no part; or NULL. Free with g_strfreev.
char **pattern_groups(pattern *self, const char *text);

bool pattern_matches(pattern *self, const char *text);

// A copy of `text` with every match replaced. Free it.
char *pattern_replace(pattern *self, const char *text, const char *replacement);
