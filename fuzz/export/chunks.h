// A C file of this project as a list of chunks: the runs of lines between blank lines at the top
// level, each of which holds one definition and its comment.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *text;         // without its #include and #pragma lines
    GPtrArray *defined; // the names that it defines or declares
    GPtrArray *used;    // every other identifier, but those of members
    bool is_private;    // static, a type, or a macro
    bool is_structural; // a conditional, a file's opening comment, or names that a list macro makes
    bool is_kept;       // for the slicer
} chunk;

typedef struct {
    char *path;
    GPtrArray *chunks;
    GPtrArray *includes; // as written, with their quotes or brackets
} chunked_file;

chunked_file *chunks_parse(const char *path, const char *text);
void chunks_free(chunked_file *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(chunked_file, chunks_free)

bool names_have(const GPtrArray *names, const char *name);
