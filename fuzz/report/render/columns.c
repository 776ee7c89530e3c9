#include "fuzz/report/render/columns.h"

#include "fuzz/report/render/wording.h"

#include <string.h>

static size_t width_at(const char *text) {
    gunichar character = g_utf8_get_char(text);
    return g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
}

size_t columns_of(const char *text) {
    size_t width = 0;
    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        width += width_at(text);
    }
    return width;
}

// A line ends at a space if it can, else after punctuation, else where it is full.
static const char *line_end(const char *start, size_t width) {
    const char *space = NULL;
    const char *punctuation = NULL;
    size_t used = 0;
    const char *at = start;
    for (; *at != '\0' && *at != '\n'; at = g_utf8_next_char(at)) {
        space = *at == ' ' && at > start ? at : space;
        used += width_at(at);
        if (used > width && at > start) {
            return space != NULL ? space : punctuation != NULL ? punctuation : at;
        }
        punctuation = strchr("/(.,_", *at) != NULL ? at + 1 : punctuation;
    }
    return at;
}

GStrv columns_wrap(const char *text, size_t width) {
    g_autofree char *printable = g_strdelimit(wording_printable(text), "\t", ' ');
    GPtrArray *lines = g_ptr_array_new();
    const char *start = printable;
    do {
        const char *end = line_end(start, width);
        g_ptr_array_add(lines, g_strndup(start, (size_t)(end - start)));
        start = end + (*end == ' ' || *end == '\n');
    } while (*start != '\0');
    g_ptr_array_add(lines, NULL);
    return (GStrv)g_ptr_array_free(lines, false);
}

void columns_pad(GString *text, size_t column) {
    const char *newline = memrchr(text->str, '\n', text->len);
    for (size_t at = columns_of(newline == NULL ? text->str : newline + 1); at < column; at++) {
        g_string_append_c(text, ' ');
    }
}

void columns_end_line(GString *text) {
    while (text->len > 0 && text->str[text->len - 1] == ' ') {
        g_string_truncate(text, text->len - 1);
    }
    g_string_append_c(text, '\n');
}

void columns_append_wrapped(GString *text, size_t column, const char *body) {
    g_auto(GStrv) lines = columns_wrap(body, COLUMNS_WIDTH - column);
    for (char **line = lines; *line != NULL; line++) {
        columns_pad(text, column);
        g_string_append(text, *line);
        columns_end_line(text);
    }
}
