// What `amplify` tells the user.
#pragma once

#include "fuzz/diagnose/amplify/amplify.h"
#include "fuzz/diagnose/amplify/cause.h"

#include <jansson.h>

// What the same pauses did there.
typedef struct {
    const char *version; // NULL if there is none
    run_count counts;
    const char *problem; // why that shows nothing, or NULL
} second_jdk;

typedef struct {
    amplify_result result;
    char **command;
    const char *jdk; // that it was given, or NULL
    const GArray *places;
    GPtrArray *stacks; // see experiment.h
    cause cause;
    second_jdk second;
    const char *folder;
    const char *log; // the saved output of a failing run, or NULL
    int64_t elapsed;
} amplify_summary;

json_t *summary_json(const amplify_summary *summary);

// Free it.
char *summary_text(const amplify_summary *summary);
