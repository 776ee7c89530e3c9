#include "fuzz/judge/crash/quote.h"

#include <string.h>

enum {
    LONGEST_QUOTE = 240,
    LONGEST_EXCERPT = 1200
};

void quote_line(GString *excerpt, const char *line) {
    if (excerpt->len < LONGEST_EXCERPT) {
        g_string_append_len(excerpt, line, (gssize)strnlen(line, LONGEST_QUOTE));
        g_string_append_c(excerpt, '\n');
    }
}
