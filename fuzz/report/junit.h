// JUnit XML with one test case for each invariant, so that CI history lines up from run to run.
#pragma once

#include <glib.h>
#include <jansson.h>

// `findings` are in full. `fault` is the harness's own failure, or NULL.
void junit_append(GString *xml, const json_t *summary, const json_t *findings, const char *fault);
