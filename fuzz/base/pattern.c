// GRegex allocates for each match, which takes several times as long as the match itself.
#include "fuzz/base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

static const pcre2_code *compiled(pattern *self) {
    if (g_once_init_enter(&self->compiled)) {
        pcre2_code *code = pcre2_compile((PCRE2_SPTR)self->source, PCRE2_ZERO_TERMINATED, 0,
                                         &(int){}, &(size_t){}, NULL);
        pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
        g_once_init_leave(&self->compiled, code);
    }
    return self->compiled;
}

static pcre2_match_data *last_match(void) {
    static GPrivate of_thread = G_PRIVATE_INIT((GDestroyNotify)pcre2_match_data_free);
    if (g_private_get(&of_thread) == NULL) {
        g_private_set(&of_thread, pcre2_match_data_create(PATTERN_GROUPS, NULL));
    }
    return g_private_get(&of_thread);
}

// The number of groups that took part, the whole match included; negative if there is none.
static int match(pattern *self, const char *text) {
    return pcre2_match(compiled(self), (PCRE2_SPTR)text, strlen(text), 0, 0, last_match(), NULL);
}

static char *group_text(const char *text, int group, int count) {
    const size_t *ends = pcre2_get_ovector_pointer(last_match()) + (2 * (size_t)group);
    return group < count && ends[0] != PCRE2_UNSET ? g_strndup(text + ends[0], ends[1] - ends[0])
                                                   : g_strdup("");
}

char **pattern_groups(pattern *self, const char *text) {
    int count = match(self, text);
    if (count < 0) {
        return NULL;
    }
    char **groups = g_new0(char *, PATTERN_GROUPS + 1);
    for (int i = 0; i < PATTERN_GROUPS; i++) {
        groups[i] = group_text(text, i, count);
    }
    return groups;
}

char *pattern_group(pattern *self, const char *text) {
    int count = match(self, text);
    return count < 0 ? NULL : group_text(text, 1, count);
}

bool pattern_matches(pattern *self, const char *text) {
    return pattern_matches_part(self, text, strlen(text));
}

bool pattern_matches_part(pattern *self, const char *text, size_t length) {
    return pcre2_match(compiled(self), (PCRE2_SPTR)text, length, 0, 0, last_match(), NULL) >= 0;
}

char *pattern_replace(pattern *self, const char *text, const char *replacement) {
    size_t size = strlen(text) + 1;
    char *replaced = g_malloc(size);
    if (pcre2_substitute(compiled(self), (PCRE2_SPTR)text, size - 1, 0,
                         PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_LITERAL, last_match(), NULL,
                         (PCRE2_SPTR)replacement, PCRE2_ZERO_TERMINATED, (PCRE2_UCHAR *)replaced,
                         &(size_t){size}) < 0) {
        memcpy(replaced, text, size);
    }
    return replaced;
}
