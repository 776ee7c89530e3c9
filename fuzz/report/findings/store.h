// The output folder: the findings, the corpus and the totals of every run that wrote to it.
// All functions may be called from any thread. What a call has stored survives `kill -9`.
#pragma once

#include "fuzz/base/error.h"

#include "fuzz/report/findings/summary.h"

typedef struct store store;

typedef struct {
    const char *name; // "plan.txt", "trace.txt", "output.txt", "hs_err.log", "stacks.txt", ...
    const char *data;
    size_t size;
} store_file;

// Creates or continues `folder` and begins a run in it. Refuses one that is in use, of a newer
// format, unwritable, or full of something else.
store *store_open(const char *folder, GError **error);
void store_close(store *self);

// The bug that explains a stored example if it were seen on this JDK, or NULL.
typedef const char *store_labeller(const finding *example, const char *jdk, const void *context);

// Labels the new findings of earlier runs that have been listed since.
void store_relabel(store *self, store_labeller *label, const void *context);

// Counts sightings in memory; `jdk` is a build's id, and `known` is the bug's id on this JDK, or
// NULL. Returns true when the store wants an example of them: for this run's first sighting of a
// signature on a JDK under each label, and once more later.
bool store_count(store *self, const char *signature, const char *jdk, const char *known,
                 uint64_t count);

// Notes, in memory, what the baseline has shown of a signature that was seen on this build. `seed`
// is that of the example that was compared, or NULL.
void store_set_comparison(store *self, const char *signature, const char *jdk,
                          measured_change change, const char *seed);

// Stores an example of a counted signature. Returns the finding as it now stands, or NULL.
finding *store_add_example(store *self, const finding *example, const store_file *files,
                           size_t file_count, GError **error);

// What has been learnt of an example since it was stored.
typedef struct {
    confirmation confirmed;
    blame_kind suspect; // only with a confirmation that was tried
    const json_t *explanation;
} finding_amendment;

// Adds that and the files to the example at a finding's top, which is the one that
// store_add_example returns, and not always the one that it was given.
bool store_amend(store *self, const char *signature, finding_amendment amendment,
                 const store_file *files, size_t file_count, GError **error);

// Adds a plan's text to FOLDER/corpus/TARGET/, under a name that comes from its content.
bool store_add_plan(store *self, const char *target, const char *text, GError **error);

// Stores the counts and this run's totals so far, and rewrites summary.json. `totals` has:
//   target, seed (text), elapsed_s, trials, inconclusive, jvms,
//   invariants: {name: {judged, unexcused, violated, inconclusive}}, with a row for each that the
//   target
//     aims at, also one that was never judged
//   operations: {name: calls}, likewise
//   stop_results: {"virtual thread, suspended, parked or sleeping": {"OPAQUE_FRAME": count}}
//   compared: [{new, baseline}], as builds' ids
//   jdks: {id: {the fields of jdk_describe, trials, elapsed_s, bugs, answers, skipped: [what it
//   lacks], reached: [VM function],
//                    unreached: [VM function]}}
//   history: [{t_s, functions, findings}]
//   stale: [id of a known bug whose range holds one of the JDKs, and that did not fire]
//   unproved: [a reason for which a lack of new findings proves nothing]
bool store_checkpoint(store *self, const json_t *totals, GError **error);

// A stored finding as it now stands.
finding *store_finding(store *self, const char *signature);

run_summary *store_summary(store *self);
