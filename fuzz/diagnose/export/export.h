// Writes a folder that reproduces a finding: as source where it can, and else as a bundle.
#pragma once

#include "fuzz/diagnose/export/folder.h"
#include "fuzz/diagnose/replay/measure.h"
#include "fuzz/report/findings/finding.h"

// What replays of the plan gave on one JDK.
typedef struct {
    const jdk *jdk;       // NULL if there were none
    const char *obstacle; // or why it could not run there
    measurement replays;
    int64_t run_limit; // how long each run could try
    bool added_pauses; // the plan has pauses that the finding had not
    finding *finding;  // of the first hit, or NULL
} export_evidence;

typedef struct {
    plan plan;
    launch_extras extras;
    const char *known_bug;          // whose signature this is on some JDK, or NULL
    const json_t *known_signatures; // all of that bug's
    export_evidence evidence;
    unsigned seconds; // for which run.sh tries; export_write sets it
} export_request;

typedef struct {
    char *no_source;   // why it is a bundle; NULL if it is source
    char *unconfirmed; // why its run.sh has not been seen to exit with 1; NULL if it has
    int64_t time_to_show;
    GStrv paths; // sorted, and relative to the folder
} export_result;

void export_result_clear(export_result *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(export_result, export_result_clear)

// Whether the plan can be written as source.
bool export_has_source_form(const export_request *request);

// Where the finding has come back, each form is run on that JDK before it is kept.
bool export_write(export_request *request, const char *folder, export_result *result,
                  GError **error);
