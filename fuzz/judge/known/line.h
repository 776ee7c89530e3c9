// One line of a known list, as text.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/plan/format/plan.h"

// The texts lie in the line that was read.
typedef struct {
    char signature[MAX_SIGNATURE];
    const char *bugs;
    const char *versions;
    const char *target; // or NULL
    const char *description;
    context_set needs;
    bool excuses; // if not, it only labels the logs of tests
} known_line;

// Cuts `text` up.
bool known_line_parse(char *text, known_line *line, GError **error);

// Whether it may be a bug's id or a target.
bool known_is_word(const char *text);
