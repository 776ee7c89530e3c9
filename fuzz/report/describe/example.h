// A violation of a runner's last trial, as the store keeps it and the reports show it.
#pragma once

#include "fuzz/judge/known/known.h"
#include "fuzz/report/findings/store.h"
#include "fuzz/run/jvm/runner.h"

enum {
    MAX_EXAMPLE_FILES = 5,
};

typedef struct {
    plan plan; // with what a replay expects
    finding *finding;
    store_file files[MAX_EXAMPLE_FILES];
    size_t file_count;
} finding_example;

// `age` is how long the JVM had been running trials.
finding_example *example_new(const runner *source, const violation *found, int64_t age,
                             const known_list *known);
void example_free(finding_example *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(finding_example, example_free)

// `bug` may be NULL.
void example_set_label(finding_example *self, const known_list *known, const char *bug);

// Labels a stored example; its context is a known_list.
store_labeller example_label;

// What the user gave that a seed must not carry, as options.
GPtrArray *example_replay_arguments(const launch_extras *extras);
