// What amplify found, for scripts and for people.
#pragma once

#include "fuzz/amplify/amplify.h"

#include <jansson.h>

typedef struct {
    amplify_result result;
    char **command;
    int64_t elapsed;
    const char *log; // of a run that failed in that way, or NULL
} amplify_summary;

json_t *summary_json(const amplify_summary *summary);

// Free it.
char *summary_text(const amplify_summary *summary);
