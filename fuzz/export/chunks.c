#include "fuzz/export/chunks.h"

#include <string.h>

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

typedef struct {
    chunk *current;
    int braces;
    int parentheses;   // and square brackets
    int enum_braces;   // the depth of the enumerators; 0 outside an enum
    bool in_value;     // after the = of a declaration at the top level
    bool in_directive; // to the end of its last line
    bool in_list; // in a macro LIST(X), whose lower-case words mean what its users make of them
    char previous[64]; // token
} scanner;

bool names_have(const GPtrArray *names, const char *name) {
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, NULL);
}

static void names_add(GPtrArray *names, const char *name) {
    if (!names_have(names, name)) {
        g_ptr_array_add(names, g_strdup(name));
    }
}

static bool is_one_of(const char *word, const char *const *words) {
    return g_strv_contains(words, word);
}

#define IS_ONE_OF(word, ...) is_one_of(word, (const char *const[]){__VA_ARGS__, NULL})

// `next` is the first character after the name.
static bool is_definition(const scanner *at, const char *name, char next) {
    if (at->in_directive) {
        return g_str_equal(at->previous, "define");
    }
    if (at->enum_braces != 0 && at->braces == at->enum_braces && at->parentheses == 0) {
        return IS_ONE_OF(at->previous, "{", ",") && next != '(';
    }
    if (at->braces > 0 || at->in_value || g_str_has_prefix(name, "_")) {
        return false;
    }
    if (at->parentheses > 0) { // a pointer to a function
        return at->parentheses == 1 && g_str_equal(at->previous, "(*");
    }
    bool follows_type = !IS_ONE_OF(at->previous, "", ";");
    return next != '\0' && strchr("(;=[,{", next) != NULL && follows_type &&
           !IS_ONE_OF(name, "struct", "union", "enum", "void");
}

static void take_name(scanner *at, const char *name, char next) {
    chunk *current = at->current;
    if (is_definition(at, name, next)) {
        names_add(current->defined, name);
    } else if (!IS_ONE_OF(at->previous, ".", "->") && !(at->in_list && g_ascii_islower(*name))) {
        names_add(current->used, name);
    }
    if (at->in_directive) {
        bool names_directive = g_str_equal(at->previous, "#");
        current->is_private |= names_directive && g_str_equal(name, "define");
        current->is_structural |=
            names_directive && IS_ONE_OF(name, "if", "ifdef", "ifndef", "elif", "else", "endif");
        return;
    }
    if (at->braces == 0 && at->parentheses == 0) {
        current->is_private |= IS_ONE_OF(name, "static", "typedef", "enum");
        at->enum_braces = g_str_equal(name, "enum") ? 1 : at->enum_braces;
    }
    // What LIST(AS_SOMETHING) declares cannot be known without expanding it.
    current->is_structural |= g_str_has_prefix(name, "AS_") && at->braces == at->enum_braces;
}

static void take_punctuation(scanner *at, char mark) {
    if (at->in_directive) {
        return;
    }
    at->braces += (mark == '{') - (mark == '}');
    at->parentheses += (mark == '(' || mark == '[') - (mark == ')' || mark == ']');
    if (at->braces == 0 && at->parentheses == 0) {
        at->in_value = mark == '=' || (at->in_value && mark != ';');
        at->enum_braces = mark == '}' || mark == ';' ? 0 : at->enum_braces;
    }
}

static const char *skip_literal(const char *text) {
    const char *end = text + 1;
    while (*end != '\0' && *end != *text) {
        end += *end == '\\' && end[1] != '\0' ? 2 : 1;
    }
    return *end == '\0' ? end : end + 1;
}

// The project writes only // comments.
static void scan_line(scanner *at, const char *line) {
    at->in_directive |= *line == '#';
    at->in_list |= *line == '#' && strstr(line, "(X)") != NULL;
    for (const char *text = line; *(text += strspn(text, " \t\\")) != '\0';) {
        if (g_str_has_prefix(text, "//")) {
            break;
        }
        size_t length = strspn(text, NAME_CHARACTERS);
        if (*text == '"' || *text == '\'') {
            length = (size_t)(skip_literal(text) - text);
        } else if (length == 0) {
            length = g_str_has_prefix(text, "->") || g_str_has_prefix(text, "(*") ? 2 : 1;
            take_punctuation(at, *text);
        } else if (!g_ascii_isdigit(*text)) {
            g_autofree char *name = g_strndup(text, length);
            take_name(at, name, text[length + strspn(text + length, " ")]);
        }
        g_strlcpy(at->previous, text, MIN(length + 1, sizeof at->previous));
        text += length;
    }
    if (at->in_directive && !g_str_has_suffix(line, "\\")) {
        at->in_directive = at->in_list = false;
        at->previous[0] = '\0';
    }
}

static void chunk_free(chunk *self) {
    g_free(self->text);
    g_ptr_array_unref(self->defined);
    g_ptr_array_unref(self->used);
    g_free(self);
}

// Reads the lines of one chunk, and returns the one after them.
static char **read_chunk(chunked_file *file, char **line) {
    chunk *made = g_new0(chunk, 1);
    made->defined = g_ptr_array_new_with_free_func(g_free);
    made->used = g_ptr_array_new_with_free_func(g_free);
    scanner at = {.current = made};
    GString *text = g_string_new(NULL);
    for (; *line != NULL && (**line != '\0' || at.braces > 0); line++) {
        if (g_str_has_prefix(*line, "#include ")) {
            const char *name = *line + strlen("#include ");
            g_ptr_array_add(file->includes, g_strndup(name, strcspn(name, " ")));
        } else if (!g_str_equal(*line, "#pragma once")) {
            scan_line(&at, *line);
            g_string_append_printf(text, "%s\n", *line);
        }
    }
    made->text = g_string_free(text, false);
    made->is_structural |= file->chunks->len == 0 && made->defined->len == 0;
    g_ptr_array_add(file->chunks, made);
    return *line == NULL ? line : line + 1;
}

chunked_file *chunks_parse(const char *path, const char *text) {
    chunked_file *self = g_new0(chunked_file, 1);
    self->path = g_strdup(path);
    self->chunks = g_ptr_array_new_with_free_func((GDestroyNotify)chunk_free);
    self->includes = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line != NULL;) {
        line = read_chunk(self, line);
    }
    return self;
}

void chunks_free(chunked_file *self) {
    g_free(self->path);
    g_ptr_array_unref(self->chunks);
    g_ptr_array_unref(self->includes);
    g_free(self);
}
