// Picks from C files the chunks that some roots need, following identifiers, and copies them as
// they are. It may keep too much, as when a local variable has a function's name, but not too
// little.
#pragma once

#include "fuzz/export/chunks.h"

typedef struct slice slice;

slice *slice_new(void);
void slice_free(slice *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(slice, slice_free)

// A .c file's public definitions take the place of those that earlier .c files have by those names.
void slice_add(slice *self, const char *path, const char *text);

// The text of the public definition in a .c file, or NULL.
const char *slice_definition(const slice *self, const char *name);

// Gives that definition another text, which defines the same names.
void slice_rewrite(slice *self, const char *name, const char *text);

// Keeps the public definitions whose names match the pattern, in which * is any text, and all that
// they need. Call it after the last slice_add.
void slice_keep(slice *self, const char *pattern);

// What is kept of all headers, each after those that it includes, below the system's headers.
void slice_append_headers(const slice *self, GString *text);

// What is kept of the .c files whose paths begin with one of the prefixes. Private names that
// would meet in one text are told apart by macros.
void slice_append_sources(const slice *self, const char *const *prefixes, GString *text);
