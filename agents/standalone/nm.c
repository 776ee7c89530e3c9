#include "agents/standalone/nm.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Reduces "void A<int>::f(int) const" to "A::f", in place.
static void drop_types(char *name) {
    static const char anonymous[] = "(anonymous namespace)::";
    char *end = name;
    int depth = 0;
    for (const char *next = name; *next != '\0'; next++) {
        depth += *next == '<';
        if (depth > 0) {
            depth -= *next == '>';
        } else if (strncmp(next, anonymous, strlen(anonymous)) == 0) {
            next += strlen(anonymous) - 1;
        } else if (strchr("(.\n", *next) != NULL) {
            break;
        } else if (*next == ' ') {
            end = name;
        } else {
            *end++ = *next;
        }
    }
    *end = '\0';
}

void nm_each(const char *libjvm, void (*take)(void *context, nm_function function), void *context) {
    setenv("LIBJVM", libjvm, true);
    // NOLINTNEXTLINE(cert-env33-c,bugprone-command-processor): the command is fixed.
    FILE *symbols = popen("nm --demangle --defined-only --no-sort --print-size \"$LIBJVM\"", "r");
    if (symbols == NULL) {
        return;
    }
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, symbols) > 0;) {
        char *kind = NULL;
        nm_function function = {.offset = (uint32_t)strtoul(line, &kind, 16)};
        function.size = (uint32_t)strtoul(kind, &kind, 16);
        // The cold part of a function is jumped into, not called.
        if (strlen(kind) > 3 && strchr("TtWw", kind[1]) != NULL && kind[2] == ' ' &&
            strstr(kind, ".cold") == NULL) {
            drop_types(kind + 3);
            function.name = kind + 3;
            take(context, function);
        }
    }
    free(line);
    pclose(symbols);
}
