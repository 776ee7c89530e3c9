// Durations as people write them: 250ns, 40us, 1.5s, 10m, 2d.
#pragma once

#include <glib.h>
#include <stdint.h>

#define MICROSECOND INT64_C(1000)
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)

// All times are nanoseconds.
int64_t monotonic_now(void);

bool duration_parse(const char *text, int64_t *duration, GError **error);

// Appends the duration in the largest unit that keeps it exact.
void duration_append(GString *text, int64_t duration);
