// Keeps a search's books in its output folder, so that a later one can go on.
#pragma once

#include "fuzz/amplify/bench.h"

// What books are valid for: this command on this build of the VM. Free it.
char *state_subject(char **command, const char *libjvm);

// Adds the folder's books to these, if it has some for the subject.
void state_load(bench *books, const char *folder, const char *subject);

bool state_save(const bench *books, const char *folder, const char *subject, GError **error);
