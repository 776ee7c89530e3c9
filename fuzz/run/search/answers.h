// What a build's calls have returned, by the state of their thread.
#pragma once

#include "fuzz/judge/check/verdict.h"

#include <glib.h>
#include <jansson.h>

// `answers` is a table of direct keys, which only this file reads.
void answers_add(GHashTable *answers, const verdict *result);

// {"stop on a virtual thread that is current": {"NONE": trials}}
json_t *answers_describe(GHashTable *answers);
