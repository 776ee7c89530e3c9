#include "fuzz/plan/format/context_text.h"

#include "fuzz/plan/format/names.h"

#include <stddef.h>
#include <string.h>

static const struct {
    const char *prefix;
    const char *const *names;
    size_t offset;
} parts[] = {
    {"", circumstance_names, offsetof(context_set, circumstances)},
    {"", operation_names, offsetof(context_set, calls)},
    {"in:", operation_names, offsetof(context_set, open_calls)},
    {"", event_names, offsetof(context_set, events)},
};

static wide_set *part_of(context_set *set, size_t part) {
    return (wide_set *)((char *)set + parts[part].offset);
}

static bool add_word(context_set *set, const char *word) {
    for (size_t part = 0; part < G_N_ELEMENTS(parts); part++) {
        for (unsigned i = 0;
             g_str_has_prefix(word, parts[part].prefix) && parts[part].names[i] != NULL; i++) {
            if (g_str_equal(word + strlen(parts[part].prefix), parts[part].names[i])) {
                *part_of(set, part) |= MEMBER(i);
                return true;
            }
        }
    }
    return false;
}

bool context_parse(const char *text, context_set *set, GError **error) {
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    for (char **word = words; *word != NULL; word++) {
        if (!add_word(set, *word)) {
            return fail_usage(error,
                              "'%.80s' is no word of a context; use a circumstance, an operation "
                              "or an event of 'jvmti-fuzz list'",
                              *word);
        }
    }
    return true;
}

char *context_text(context_set set) {
    GString *text = g_string_new(NULL);
    for (size_t part = 0; part < G_N_ELEMENTS(parts); part++) {
        for (unsigned i = 0; parts[part].names[i] != NULL; i++) {
            if (*part_of(&set, part) >> i & 1) {
                g_string_append_printf(text, "%s%s%s", text->len == 0 ? "" : ",",
                                       parts[part].prefix, parts[part].names[i]);
            }
        }
    }
    return g_string_free(text, false);
}

context_set context_first(context_set set) {
    context_set first = {0};
    for (size_t part = 0; part < G_N_ELEMENTS(parts) && context_is_empty(first); part++) {
        *part_of(&first, part) = *part_of(&set, part) & -*part_of(&set, part);
    }
    return first;
}
