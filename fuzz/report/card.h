// One finding on the page.
#pragma once

#include <glib.h>
#include <jansson.h>

// `folder` is the output folder, from which the JVM's output is quoted.
void card_append(GString *html, const char *folder, const json_t *finding);

// The bug's id, or "new", for a finding or for its row of one JDK.
void card_append_badge(GString *html, const json_t *labelled);
