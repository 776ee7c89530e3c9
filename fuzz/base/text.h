// Text as people save and paste it.
#pragma once

#include <glib.h>

// Removes, in place, what editors, terminals and CI systems add to a line: a byte-order mark,
// colour codes, a leading timestamp, and the line ending. Returns the start of what is left.
char *text_clean_line(char *line);

// The kind of UTF-16 that the bytes begin with a mark for, as iconv names it; or NULL.
const char *text_wide_encoding(const char *bytes, size_t length);

// The text of a file of at most `limit` bytes, or NULL. `what` names its kind in errors: "plan".
// It is UTF-8, and every line ends in LF.
char *text_read_file(const char *path, const char *what, size_t limit, GError **error);

// Frees the string in `*place`, and puts a copy of `text` there.
void text_set(char **place, const char *text);

// For copying an array of strings.
void *text_copy(const void *text, void *unused);

// For sorting an array of strings.
int text_compare(const void *left, const void *right);
