#include "fuzz/diagnose/export/sections.h"

#include <string.h>

static void free_section(void *data) {
    section *self = data;
    g_free(self->kind);
    g_strfreev(self->words);
    g_free(self->text);
    g_free(self);
}

GPtrArray *sections_parse(const char *text) {
    GPtrArray *sections = g_ptr_array_new_with_free_func(free_section);
    g_auto(GStrv) pieces = g_regex_split_simple("^@@ ", text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    for (guint i = 1; i < g_strv_length(pieces); i++) {
        g_autofree char *heading = g_strndup(pieces[i], strcspn(pieces[i], "\n"));
        const char *body = g_strchomp(pieces[i] + strlen(heading));
        size_t kind_length = strcspn(heading, " ");
        section *added = g_new(section, 1);
        *added = (section){g_strndup(heading, kind_length),
                           g_strsplit(g_strstrip(heading + kind_length), " ", 0),
                           *body == '\0' ? g_strdup("") : g_strconcat(body + 1, "\n", NULL)};
        g_ptr_array_add(sections, added);
    }
    return sections;
}

bool section_is(const section *self, const char *kind) {
    return g_str_equal(self->kind, kind);
}

bool section_names(const section *self, const char *kind, const char *word) {
    return section_is(self, kind) && g_strv_contains((const char *const *)self->words, word);
}

void append_indented(GString *out, unsigned levels, const char *text) {
    while (*text != '\0') {
        int length = (int)strcspn(text, "\n");
        g_string_append_printf(out, "%*s%.*s\n", length == 0 ? 0 : 4 * (int)levels, "", length,
                               text);
        text += length + (text[length] == '\n');
    }
}
