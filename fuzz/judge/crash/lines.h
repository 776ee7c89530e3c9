// Splits a stream of bytes into cleaned lines, in constant memory.
#pragma once

#include <stddef.h>

enum {
    LONGEST_LINE = 4096
}; // the rest of a longer one is dropped, unless it is asked for

// Returns false to be given no more lines.
typedef bool line_function(void *context, char *line);

typedef struct {
    line_function *take;
    void *context;
    bool is_cut;     // the line that `take` has got goes on
    bool is_rest;    // it is a further piece of one, as it came
    bool wants_rest; // `take` may set it
    bool stopped;
    bool after_return;
    size_t length;
    char line[LONGEST_LINE + 1];
} line_splitter;

void lines_feed(line_splitter *self, const char *bytes, size_t length);

// Hands over a last line that has no ending.
void lines_finish(line_splitter *self);
