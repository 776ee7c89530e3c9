#include "fuzz/triage/pattern.h"

static GRegex *compiled(pattern *self) {
    if (g_once_init_enter(&self->compiled)) {
        g_once_init_leave(&self->compiled, g_regex_new(self->source, G_REGEX_RAW, 0, NULL));
    }
    return self->compiled;
}

char **pattern_groups(pattern *self, const char *text) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(compiled(self), text, 0, &match)) {
        return NULL;
    }
    char **groups = g_new0(char *, PATTERN_GROUPS + 1);
    for (int i = 0; i < PATTERN_GROUPS; i++) {
        bool took_part = i < g_match_info_get_match_count(match);
        groups[i] = took_part ? g_match_info_fetch(match, i) : g_strdup("");
    }
    return groups;
}

bool pattern_matches(pattern *self, const char *text) {
    return g_regex_match(compiled(self), text, 0, NULL);
}

char *pattern_replace(pattern *self, const char *text, const char *replacement) {
    char *replaced = g_regex_replace_literal(compiled(self), text, -1, 0, replacement, 0, NULL);
    return replaced != NULL ? replaced : g_strdup(text);
}
