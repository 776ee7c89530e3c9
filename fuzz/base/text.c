#include "fuzz/base/text.h"

#include "fuzz/base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void remove_colour_codes(char *line) {
    char *out = strchr(line, '\033');
    if (out == NULL) {
        return;
    }
    for (const char *in = out; *in != '\0';) {
        if (in[0] == '\033' && in[1] == '[') {
            in += 2 + strspn(in + 2, "0123456789;?");
            in += *in != '\0';
        } else if (in[0] == '\033' && g_str_has_prefix(in + 1, "(B")) { // part of `tput sgr0`
            in += strlen("\033(B");
        } else {
            *out++ = *in++;
        }
    }
    *out = '\0';
}

// Matches `shape`, in which 9 stands for any digit and a for any letter. Returns the rest, or NULL.
static char *skip_shape(char *text, const char *shape) {
    for (; *shape != '\0'; shape++, text++) {
        bool fits = *shape == '9'   ? g_ascii_isdigit(*text)
                    : *shape == 'a' ? g_ascii_isalpha(*text)
                                    : *text == *shape;
        if (!fits) {
            return NULL;
        }
    }
    return text;
}

static char *skip_date(char *text) {
    static const char *const shapes[] = {"9999-99-99T", "9999-99-99 ", "9999/99/99 ",
                                         "aaa 99 ",     "aaa  9 ",     "aaa, 99 aaa 9999 "};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        char *rest = skip_shape(text, shapes[i]);
        if (rest != NULL) {
            return rest;
        }
    }
    return text;
}

// A time of day, with or without its date and brackets, and the one space after it.
static char *skip_timestamp(char *line) {
    bool bracketed = *line == '[';
    char *rest = skip_shape(skip_date(line + bracketed), "99:99:99");
    if (rest == NULL) {
        return line;
    }
    rest += strspn(rest, "0123456789.,:+-Z");
    if (g_str_has_prefix(rest, " GMT") || g_str_has_prefix(rest, " UTC")) {
        rest += strlen(" GMT");
    }
    if (bracketed && *rest++ != ']') {
        return line;
    }
    return rest + (*rest == ' ' || *rest == '\t');
}

static char *skip_byte_order_mark(char *text) {
    char *rest = skip_shape(text, "\xEF\xBB\xBF");
    return rest != NULL ? rest : text;
}

char *text_clean_line(char *line) {
    remove_colour_codes(line);
    size_t length = strlen(line);
    while (length > 0 && (line[length - 1] == '\n' || line[length - 1] == '\r')) {
        line[--length] = '\0';
    }
    return skip_byte_order_mark(skip_timestamp(skip_byte_order_mark(line)));
}

const char *text_wide_encoding(const char *bytes, size_t length) {
    return length < 2                          ? NULL
           : memcmp(bytes, "\xFF\xFE", 2) == 0 ? "UTF-16LE"
           : memcmp(bytes, "\xFE\xFF", 2) == 0 ? "UTF-16BE"
                                               : NULL;
}

// NULL if the bytes are no text.
static char *decode(const char *bytes, size_t length) {
    const char *encoding = text_wide_encoding(bytes, length);
    g_autofree char *converted =
        encoding == NULL ? NULL
                         : g_convert(bytes, (gssize)length, "UTF-8", encoding, NULL, &length, NULL);
    bytes = encoding == NULL ? bytes : converted;
    if (bytes == NULL || memchr(bytes, '\0', length) != NULL) {
        return NULL;
    }
    char *text = g_utf8_make_valid(bytes, (gssize)length);
    for (char *end = text; (end = strchr(end, '\r')) != NULL; end++) {
        *end = end[1] == '\n' || end[1] == '\r' ? '\r' : '\n';
    }
    return text;
}

char *text_read_file(const char *path, const char *what, size_t limit, GError **error) {
    FILE *file = fopen(path, "re");
    char *text = g_malloc(limit + 1);
    char *valid = NULL;
    size_t length = file == NULL ? 0 : fread(text, 1, limit + 1, file);
    int failure = file == NULL || ferror(file) ? errno : 0;
    if (file != NULL) {
        fclose(file);
    }
    if (failure != 0) {
        fail_usage(error, "cannot read the %s '%s': %s", what, path, g_strerror(failure));
    } else if (length > limit) {
        fail_usage(error, "'%s' is over %zu bytes, too large for a %s", path, limit, what);
    } else if ((valid = decode(text, length)) == NULL) {
        fail_usage(error,
                   "'%s' is not a %s: it is not UTF-8 text, nor UTF-16 with a byte-order mark",
                   path, what);
    }
    g_free(text);
    return valid;
}

void text_set(char **place, const char *text) {
    g_free(*place);
    *place = g_strdup(text);
}

void *text_copy(const void *text, void *) {
    return g_strdup(text);
}

int text_compare(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}
