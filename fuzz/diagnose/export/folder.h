// The files of an export, in memory and on disk.
#pragma once

#include "fuzz/base/error.h"

// The last paragraph of facts.txt begins so, and marks a folder as an export.
#define EXPORT_MARK "A tool wrote this folder"

// Contents as GBytes, by their paths.
GHashTable *files_new(void);

// Takes the text.
void files_take(GHashTable *files, const char *path, char *text);

// The folder may be missing, be empty, or hold an earlier export and nothing else.
bool export_check_folder(const char *folder, GError **error);

// Replaces the earlier export, if there is one.
bool files_write(GHashTable *files, const char *folder, GError **error);
