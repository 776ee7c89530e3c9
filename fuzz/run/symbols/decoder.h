// Decides how the first instruction of an x86-64 function is performed once a trap covers it.
// On aarch64 it does nothing.
#pragma once

#include "fuzz/run/trace/pause_table.h"

#include <stddef.h>

typedef struct decoder decoder;

// For one thread at a time.
decoder *decoder_new(void);
void decoder_free(decoder *self);

// Sets the site's `length` and `relative_at` from the `size` bytes at the function's entry.
void decoder_describe(decoder *self, const uint8_t *code, size_t size, bool may_fault,
                      pause_site *site);
