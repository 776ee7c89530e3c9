#include "fuzz/judge/known/line.h"

#include "fuzz/judge/known/breadth.h"
#include "fuzz/judge/known/migrate.h"
#include "fuzz/plan/format/context_text.h"

#include <string.h>

#define BLANKS " \t"

// Cuts the next word off `*rest`.
static char *take_word(char **rest) {
    char *word = *rest;
    char *end = word + strcspn(word, BLANKS);
    *rest = end + strspn(end, BLANKS);
    *end = '\0';
    return word;
}

bool known_is_word(const char *text) {
    return g_ascii_isalnum(*text) &&
           text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.#/:")] == '\0';
}

bool known_line_parse(char *text, known_line *line, GError **error) {
    g_autofree char *whole = g_strdup(text);
    const char *signature = take_word(&text);
    *line = (known_line){.excuses = true};
    line->bugs = take_word(&text);
    line->versions = take_word(&text);
    if (*line->versions == '\0') {
        return fail_usage(
            error,
            "'%.200s' lacks a column; write SIGNATURE BUG VERSIONS needs=CONTEXT description",
            whole);
    }
    if (g_strlcpy(line->signature, signature, MAX_SIGNATURE) >= MAX_SIGNATURE) {
        return fail_usage(error, "'%.80s...' is longer than any signature", signature);
    }
    const char *needs = NULL;
    while (g_str_has_prefix(text, "target=") || g_str_has_prefix(text, "needs=")) {
        const char *setting = take_word(&text);
        *(*setting == 't' ? &line->target : &needs) = strchr(setting, '=') + 1;
    }
    line->description = text;
    if (line->target != NULL && !known_is_word(line->target)) {
        return fail_usage(error, "'%s' is not a target; see 'jvmti-fuzz list'", line->target);
    }
    if (needs == NULL) {
        migrate_known_line(line);
        return true;
    }
    if (known_is_too_broad(signature)) {
        return fail_usage(error,
                          "'%s' would excuse a whole invariant, or a crash in any place; give each "
                          "of the bug's signatures a line",
                          signature);
    }
    return *needs != '\0'
               ? context_parse(needs, &line->needs, error)
               : fail_usage(error, "'needs=' is empty; give words of the finding's context");
}
