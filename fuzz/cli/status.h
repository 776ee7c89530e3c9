// Progress on standard error: one live line on a terminal, and plain periodic lines elsewhere.
#pragma once

#include <glib.h>
#include <stdio.h>

void status_show(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Prints text that stays, above the live line.
void status_print(FILE *stream, const char *text);

// Removes the live line.
void status_clear(void);
