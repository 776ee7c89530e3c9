// Writes a folder that reproduces a finding with only a C compiler and a JDK.
#pragma once

#include "fuzz/jvm/launch.h"
#include "fuzz/replay/measure.h"

#include <jansson.h>

// What replays of the plan gave on one JDK.
typedef struct {
    const jdk *jdk;       // NULL if there were none
    const char *obstacle; // or why it could not run there
    measurement replays;
    int64_t run_limit; // how long each run could try
    bool added_pauses; // the plan has pauses that the finding had not
    json_t *finding;   // of the first hit, or NULL
} export_evidence;

typedef struct {
    plan plan;
    launch_extras extras;
    const char *known_bug; // whose signature this is on some JDK, or NULL
    export_evidence evidence;
} export_request;

// The folder may be missing, be empty, or hold an earlier export and nothing else.
bool export_check_folder(const char *folder, GError **error);

// `paths` is set to the sorted paths of the files, relative to the folder.
bool export_write(const export_request *request, const char *folder, GStrv *paths, GError **error);
