// For tests: a log as editors, terminals and CI systems leave it.
#pragma once

#include <glib.h>

static const struct {
    const char *start;  // of the file
    const char *before; // each line
    const char *after;
} variants[] = {
    {"", "", "\n"},
    {"", "", "\r\n"},
    {"", "", "\r"},
    {"\xEF\xBB\xBF", "", "\n"},
    {"", "\033[1;31m", "\033[0m\n"},
    {"", "2026-03-20T03:10:03.6460000Z ", "\n"},
    {"\xEF\xBB\xBF", "[2026-03-20T03:10:03.646Z] \033[32m", "\033[m\r\n"},
    {"", "17:04:10  ", "\n\n"},
    {"", "2026-03-20T03:10:03.6460000Z 17:04:10  ", "\n"},
    {"", "build\tRun tests\t2026-03-20T03:10:03.646Z     [exec] ", " \n"},
};

static inline char *variant_of(const char *text, size_t index) {
    GString *changed = g_string_new(variants[index].start);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        g_string_append_printf(changed, "%s%s%s", variants[index].before, *line,
                               variants[index].after);
    }
    return g_string_free(changed, false);
}
