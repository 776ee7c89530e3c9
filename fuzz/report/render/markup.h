// HTML and XML in which any text stays text.
#pragma once

#include <glib.h>

// Appends `format`, with each %s replaced by an argument that is made printable and escaped.
// It has no other conversion.
void markup_append(GString *markup, const char *format, ...) G_GNUC_PRINTF(2, 3);
