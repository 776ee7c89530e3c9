// The plans that are worth going back to.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/plan/plan.h"

enum {
    MAX_CORPUS = 1000,
};

// Appends the plans of FOLDER/*.plan to `plans`, in the order of their names, up to MAX_CORPUS. A
// folder that does not exist has none.
bool corpus_read(GArray *plans, const char *folder, GError **error);

// What --corpus names, for one target: NULL is the shipped plans, and "none" is none. A folder may
// hold plans itself, or a folder for each target, or be an output folder.
GArray *corpus_open(const char *option, const char *target, GError **error);

// Once the corpus is full, a new plan takes the place of one that is not among the first `kept`.
void corpus_add(GArray *plans, const plan *added, guint kept, uint64_t *random);
