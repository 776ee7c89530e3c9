// The files in parts/. A line that begins with @@ starts a section: its kind, and then its words.
#pragma once

#include <glib.h>

typedef struct {
    char *kind;
    GStrv words;
    char *text; // whole lines, with no blank one at the end
} section;

// The sections of a text, in order. The array frees them.
GPtrArray *sections_parse(const char *text);

bool section_is(const section *self, const char *kind);

// Whether it is of this kind, and has this word.
bool section_names(const section *self, const char *kind, const char *word);

// Appends each line of `text`, indented by so many levels.
void append_indented(GString *out, unsigned levels, const char *text);
