// Regular expressions over lines of any bytes, compiled on first use.
#pragma once

#include <glib.h>

typedef struct {
    const char *source;
    void *compiled;
} pattern;

#define PATTERN(name, regex) static pattern name = {.source = (regex)}

enum {
    PATTERN_GROUPS = 5
};

// The whole match and its groups, "" for those that took no part; or NULL. Free with g_strfreev.
char **pattern_groups(pattern *self, const char *text);

// The first group of the match, or NULL. Free it.
char *pattern_group(pattern *self, const char *text);

bool pattern_matches(pattern *self, const char *text);
bool pattern_matches_part(pattern *self, const char *text, size_t length);

// A copy of `text` with every match replaced by something that is no longer. Free it.
char *pattern_replace(pattern *self, const char *text, const char *replacement);
