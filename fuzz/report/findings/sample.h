// Findings and totals for tests, in the shape that a run gives them.
#pragma once

#include "fuzz/report/findings/store.h"

#define SAMPLE_MISS "frame-pop-delivered/top-frame/left-by-return"
#define SAMPLE_CRASH "vm-crash/SIGSEGV/A::b/C::d"

// A path in the test's own scratch folder, where nothing is yet. Free it.
char *sample_path(void);

finding *sample_example(const char *signature, const char *jdk, const char *known,
                        const char *seed);

// Of `trials` trials on `jdk`, which reached the first `reached` of `functions` VM functions.
json_t *sample_totals(const char *jdk, int trials, int reached, int functions);

// Counts and stores an example whose plan.txt and trace.txt hold its seed. Returns the finding.
finding *sample_store(store *into, const finding *example, uint64_t count, GError **error);

// A whole run of ten trials, which sees `signature` three times and adds one plan to the corpus.
void sample_run(const char *folder, const char *signature, const char *jdk, const char *known,
                const char *seed);

// FOLDER/NAME; fails the test where it is missing.
char *sample_read(const char *folder, const char *name);
json_t *sample_read_json(const char *folder, const char *name);

// Fails the test unless every finding is whole and no temporary file is left. Returns their number.
size_t sample_assert_whole(const char *folder);

// The name and content of every file, in one text.
char *sample_snapshot(const char *folder);
