// The top of the page: the verdict, the builds, and what has changed between them.
#pragma once

#include <glib.h>
#include <jansson.h>

void overview_append(GString *html, const json_t *summary);
