// Errors are GErrors whose code is the exit status that they lead to.
#pragma once

#include <glib.h>

enum {
    STATUS_CLEAN = 0,
    STATUS_FOUND = 1,
    STATUS_USAGE = 2, // wrong usage, input or set-up
    STATUS_FAULT = 3, // the harness failed, or nothing was judged
};

// Both set `error` and return false. The message names the value and the next step.
bool fail_usage(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool fail_fault(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The exit status for any GError. Those of GLib are about the user's files and options.
int error_status(const GError *error);
