// A plan's readable form; docs/plans.md describes it.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/plan/format/plan.h"

enum {
    PLAN_FORMAT = 2,
    MAX_PLAN_TEXT = 256 * 1024,
};

// The result is valid. An error names the line.
bool plan_parse(const char *text, plan *result, GError **error);

bool plan_read_file(const char *path, plan *result, GError **error);

// Free it.
char *plan_text(const plan *self);

// What follows the word `pause` in a plan.
bool pause_parse(const char *line, plan_pause *pause, GError **error);
void pause_append(GString *text, const plan_pause *pause);
