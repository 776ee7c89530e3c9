// The plans that are worth going back to.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/plan/format/plan.h"

enum {
    MAX_CORPUS = 1000,
};

// Appends the plans that an output folder has kept for the target, up to MAX_CORPUS. They are not
// flushed to the disk, so a power cut can damage one; `skipped` gets a text for each of those.
void corpus_read_output(GArray *plans, const char *folder, const char *target, GPtrArray *skipped);

// What --corpus names, for one target: NULL is the shipped plans, and "none" is none. A folder may
// hold plans itself, or a folder for each target, or be an output folder.
GArray *corpus_open(const char *option, const char *target, GPtrArray *skipped, GError **error);

// Once the corpus is full, a new plan takes the place of one that is not among the first `kept`.
void corpus_add(GArray *plans, const plan *added, guint kept, uint64_t *random);
