#include "fuzz/run/symbols/names.h"

#include <glib.h>
#include <stdlib.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): libstdc++'s, for C++
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

static bool starts_with(const char *text, const char *prefix) {
    return *text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0;
}

// Returns what follows the bracket that closes the one at `text`.
static const char *skip_brackets(const char *text) {
    char open = *text;
    char close = open == '(' ? ')' : '>';
    int depth = 0;
    do {
        depth += (*text == open) - (*text == close);
        text++;
    } while (depth > 0 && *text != '\0');
    return text;
}

// An operator's name may hold brackets and spaces: "operator()", "operator new".
static const char *append_operator(GString *name, const char *text) {
    size_t length = starts_with(text, "operator()") ? strlen("operator()") : strcspn(text, "(");
    for (size_t i = 0; i < length; i++) {
        g_string_append_c(name, text[i] == ' ' ? '_' : text[i]);
    }
    return text + length;
}

static bool is_at_operator(const GString *name, const char *text) {
    return (name->len == 0 || name->str[name->len - 1] == ':') && starts_with(text, "operator") &&
           !g_ascii_isalnum(text[strlen("operator")]) && text[strlen("operator")] != '_';
}

static char *without_types(const char *text) {
    GString *name = g_string_sized_new(strlen(text));
    while (*text != '\0') {
        if (starts_with(text, "(anonymous namespace)::")) {
            text += strlen("(anonymous namespace)::");
        } else if (*text == '(') {
            text = skip_brackets(text);
            text += starts_with(text, " const") ? strlen(" const") : 0;
            if (*text != ':' && *text != '#') { // else a local class or a lambda follows
                break;
            }
        } else if (*text == '<') {
            text = skip_brackets(text);
        } else if (*text == ' ') { // that was the return type
            g_string_truncate(name, 0);
            text++;
        } else if (is_at_operator(name, text)) {
            text = append_operator(name, text);
        } else {
            g_string_append_c(name, *text++);
        }
    }
    return g_string_free(name, false);
}

char *names_of_symbol(const char *symbol) {
    char *plain = g_strndup(symbol, strcspn(symbol, ".@"));
    char *demangled = starts_with(plain, "_Z") ? __cxa_demangle(plain, NULL, NULL, NULL) : NULL;
    if (demangled == NULL) {
        return plain;
    }
    char *name = without_types(demangled);
    free(demangled);
    g_free(plain);
    return name;
}
