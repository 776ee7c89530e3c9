// Reads one log of any kind and size as a stream, and hands over the failures in it.
#pragma once

#include "fuzz/diagnose/triage/failure.h"

// The summary of a failure of which jtreg's console says no more.
#define NO_DETAILS "Failed. No details: triage jtreg's work folder"

typedef struct log_reader log_reader;

// Takes the failure.
typedef void failure_sink(void *context, failure *found);

// `libjvm` names the frames that an hs_err report leaves nameless; it may be NULL.
log_reader *log_open(failure_sink *sink, void *context, const char *libjvm);

void log_feed(log_reader *self, const char *bytes, size_t length);

// Hands over what is still pending, and frees the reader. If the log may tell of a failure in a
// form that is not known, returns "LINE: why"; otherwise NULL. Free it.
char *log_close(log_reader *self);
