#include "fuzz/triage/lines.h"

#include "fuzz/base/text.h"

#include <string.h>

// A log that was truncated while open, or cut by a power failure, has runs of zero bytes.
static void append_without_zeros(line_splitter *self, const char *bytes, const char *end) {
    while (bytes < end && self->length < LONGEST_LINE) {
        size_t run = strnlen(bytes, MIN((size_t)(end - bytes), LONGEST_LINE - self->length));
        memcpy(self->line + self->length, bytes, run);
        self->length += run;
        bytes += MAX(run, 1);
    }
}

static void end_line(line_splitter *self) {
    self->line[self->length] = '\0';
    self->length = 0;
    self->stopped = !self->take(self->context, text_clean_line(self->line));
}

void lines_feed(line_splitter *self, const char *bytes, size_t length) {
    while (length > 0 && !self->stopped) {
        const char *newline = memchr(bytes, '\n', length);
        append_without_zeros(self, bytes, newline != NULL ? newline : bytes + length);
        if (newline == NULL) {
            return;
        }
        end_line(self);
        length -= (size_t)(newline + 1 - bytes);
        bytes = newline + 1;
    }
}

void lines_finish(line_splitter *self) {
    if (self->length > 0 && !self->stopped) {
        end_line(self);
    }
}
