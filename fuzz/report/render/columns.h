// Plain text that fits a terminal.
#pragma once

#include <glib.h>

enum {
    COLUMNS_WIDTH = 100
};

// How many columns valid UTF-8 takes.
size_t columns_of(const char *text);

// Breaks any text, made printable, into one or more lines of at most `width` columns.
GStrv columns_wrap(const char *text, size_t width);

// Pads the last line of `text` with spaces up to `column`.
void columns_pad(GString *text, size_t column);

// Ends the last line, without trailing spaces.
void columns_end_line(GString *text);

// Appends `body` at `column`, wrapped to stay right of it, and ends the line.
void columns_append_wrapped(GString *text, size_t column, const char *body);
