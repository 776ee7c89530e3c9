// Replays a finding for its facts.txt.
#pragma once

#include "fuzz/diagnose/export/export.h"
#include "fuzz/judge/known/known.h"
#include "fuzz/run/jvm/runner.h"

typedef struct {
    uint64_t runs; // at most
    int64_t run_limit;
    const known_list *known;
    void (*progress)(const export_evidence *so_far);
} evidence_options;

// Fills the request's evidence. Its plan gains a signature if it had none, and pauses if it shows
// only with them.
bool evidence_gather(runner *in, evidence_options options, export_request *request, GError **error);
