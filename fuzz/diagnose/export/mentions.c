#include "fuzz/diagnose/export/mentions.h"

mentions *mentions_new(void) {
    mentions *self = g_new(mentions, 1);
    *self = (mentions){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return self;
}

void mentions_free(mentions *self) {
    g_hash_table_unref(self->in_c);
    g_hash_table_unref(self->in_java);
    g_free(self);
}

static void add_name(mentions *self, const char *name, bool is_java) {
    if (is_java) {
        g_hash_table_add(self->in_java, g_strdup(name));
    }
    g_hash_table_add(self->in_c, g_strconcat(is_java ? "Java_Test_" : "", name, NULL));
}

void mentions_add(mentions *self, const char *text, bool is_java) {
    g_autoptr(GRegex) token = g_regex_new(
        "//.*|/\\*.*\\*/|\"(?:Test\\$)?(\\w+)(?:\\.class)?\"|\"[^\"\\n]*\"|(?:\\.|->)\\w+|(\\w+)",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(token, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int last = g_match_info_get_match_count(match) - 1;
        g_autofree char *name = g_match_info_fetch(match, last);
        if (last > 0) {
            add_name(self, name, is_java || last == 1);
        }
    }
}

static bool is_c_part(const section *part) {
    return section_is(part, "c") || section_is(part, "setup") || section_is(part, "load");
}

static bool is_java_part(const section *part) {
    return section_is(part, "import") || section_is(part, "test") || section_is(part, "work") ||
           section_is(part, "stop");
}

// A check's part takes the place of one that has its name.
static bool is_needed(const mentions *self, const recipe *from, const section *part) {
    bool is_mentioned = false;
    for (char **name = part->words; *name != NULL; name++) {
        is_mentioned |= (is_c_part(part) && g_hash_table_contains(self->in_c, *name)) ||
                        (is_java_part(part) && g_hash_table_contains(self->in_java, *name));
    }
    return is_mentioned && recipe_find(from, part->kind, part->words[0]) == part;
}

void mentions_close(mentions *self, const recipe *from) {
    g_autoptr(GHashTable) added = g_hash_table_new(NULL, NULL);
    for (guint before = G_MAXUINT; before != g_hash_table_size(added);) {
        before = g_hash_table_size(added);
        for (guint i = 0; i < from->sections->len; i++) {
            section *part = from->sections->pdata[i];
            if (is_needed(self, from, part) && g_hash_table_add(added, part)) {
                g_autofree char *text = recipe_expand(from, part->text);
                mentions_add(self, text, is_java_part(part));
            }
        }
    }
}

void mentions_append_parts(GString *out, unsigned levels, const mentions *self, const recipe *from,
                           const char *kind, bool spaced) {
    bool follows_long = false;
    bool follows_directive = false;
    for (guint i = 0; i < from->sections->len; i++) {
        const section *part = from->sections->pdata[i];
        if (!section_is(part, kind) || !is_needed(self, from, part)) {
            continue;
        }
        g_autofree char *text = recipe_expand(from, part->text);
        bool is_long = g_str_has_suffix(text, "\n}\n");
        bool is_set_off = is_long || follows_long || (follows_directive && *text != '#');
        g_string_append(out, spaced && is_set_off ? "\n" : "");
        append_indented(out, levels, text);
        follows_long = is_long;
        follows_directive = *text == '#';
    }
}
