// Which parts an export's text needs.
#pragma once

#include "fuzz/diagnose/export/recipe.h"

// The names that the text of each language mentions. A Java name also stands for its native
// function, and a one-word string in C for the Java member of that name.
typedef struct {
    GHashTable *in_c;
    GHashTable *in_java;
} mentions;

mentions *mentions_new(void);
void mentions_free(mentions *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mentions, mentions_free)

// Leaves out comments, sentences in strings, and what follows a dot or an arrow.
void mentions_add(mentions *self, const char *text, bool is_java);

// Adds what the mentioned parts mention, until there is no more.
void mentions_close(mentions *self, const recipe *from);

// Appends the mentioned parts of this kind. Where they are `spaced`, a blank line sets off those of
// several lines.
void mentions_append_parts(GString *out, unsigned levels, const mentions *self, const recipe *from,
                           const char *kind, bool spaced);
