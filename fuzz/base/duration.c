#include "fuzz/base/duration.h"

#include "fuzz/base/error.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *suffix;
    int64_t length;
} units[] = {
    {"d", SECOND * 86400}, {"h", SECOND * 3600}, {"m", SECOND * 60}, {"s", SECOND},
    {"ms", MILLISECOND},   {"us", MICROSECOND},  {"ns", 1},
};

static const double longest = 3650.0 * 86400 * SECOND;

int64_t monotonic_now(void) {
    return g_get_monotonic_time() * MICROSECOND;
}

bool duration_parse(const char *text, int64_t *duration, GError **error) {
    char *suffix = NULL;
    long double count = strtold(text, &suffix); // a double loses nanoseconds after 104 days
    bool is_decimal = suffix > text && suffix == text + strspn(text, "0123456789.");
    for (size_t i = 0; is_decimal && i < G_N_ELEMENTS(units); i++) {
        long double length = count * (long double)units[i].length;
        if (g_str_equal(suffix, units[i].suffix) && length <= longest) {
            *duration = (int64_t)(length + 0.5L);
            return true;
        }
    }
    return fail_usage(error,
                      "'%s' is not a duration of up to ten years; give a number and one of ms, s, "
                      "m, h and d, such as 30s",
                      text);
}

void duration_append(GString *text, int64_t duration) {
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(units) && (duration == 0 || duration % units[i].length != 0)) {
        i++;
    }
    g_string_append_printf(text, "%" PRId64 "%s", duration / units[i].length, units[i].suffix);
}
