#include "fuzz/judge/crash/lines.h"

#include "fuzz/base/text.h"

#include <string.h>

static void hand_over(line_splitter *self, bool is_cut) {
    self->line[self->length] = '\0';
    self->length = 0;
    self->is_cut = is_cut;
    if (!self->is_rest || self->wants_rest) {
        char *text = self->is_rest ? self->line : text_clean_line(self->line);
        self->stopped = !self->take(self->context, is_cut ? text : g_strchomp(text));
    }
    self->is_rest = is_cut;
}

// A log that was truncated while open, or cut by a power failure, has runs of zero bytes.
static void append_without_zeros(line_splitter *self, const char *bytes, const char *end) {
    while (bytes < end && !self->stopped) {
        if (self->length == LONGEST_LINE) {
            hand_over(self, true);
        }
        size_t run = strnlen(bytes, MIN((size_t)(end - bytes), LONGEST_LINE - self->length));
        memcpy(self->line + self->length, bytes, run);
        self->length += run;
        bytes += MAX(run, 1);
    }
}

// The length of the bytes before the first line ending, up to a limit that keeps the search linear.
static size_t span_of_line(const char *bytes, size_t length) {
    length = MIN(length, 256);
    const char *end = memchr(bytes, '\n', length);
    length = end != NULL ? (size_t)(end - bytes) : length;
    end = memchr(bytes, '\r', length);
    return end != NULL ? (size_t)(end - bytes) : length;
}

void lines_feed(line_splitter *self, const char *bytes, size_t length) {
    for (size_t at = 0; at < length && !self->stopped;) {
        size_t span = span_of_line(bytes + at, length - at);
        append_without_zeros(self, bytes + at, bytes + at + span);
        // A progress bar ends its lines with a carriage return alone.
        if (span == 0 && !(bytes[at] == '\n' && self->after_return && self->length == 0)) {
            hand_over(self, false);
        }
        self->after_return = bytes[at] == '\r';
        at += MAX(span, 1);
    }
}

void lines_finish(line_splitter *self) {
    if (self->length > 0 && !self->stopped) {
        hand_over(self, false);
    }
}
