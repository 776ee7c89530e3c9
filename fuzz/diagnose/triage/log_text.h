// Turns a log's bytes into the lines that its programs printed: without what CI systems put before
// them, and with its documents read.
#pragma once

#include "fuzz/diagnose/triage/documents.h"

#include <stdint.h>

typedef struct log_text log_text;

log_text *log_text_new(document_sink sink);
void log_text_feed(log_text *self, const char *bytes, size_t length);
void log_text_finish(log_text *self);

// The number of the line that is being read.
uint64_t log_text_line(const log_text *self);

bool log_text_in_document(const log_text *self);

// Notes a line that no reader has taken, if it sounds like trouble.
void log_text_doubt(log_text *self, const char *text);

// Returns what log_close does. In a log that `is_understood`, only a damaged document counts.
char *log_text_free(log_text *self, bool is_understood);
