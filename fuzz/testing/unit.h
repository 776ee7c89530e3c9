// cmocka, with the headers that it needs first.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name([[maybe_unused]] void **state)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (strstr((text), (part)) == NULL) {                                                      \
            fail_msg("'%s' is not in:\n%s", (part), (text));                                       \
        }                                                                                          \
    } while (0)

// cmocka's own has another name in each of its versions.
static inline void assert_between(long value, long least, long most) {
    if (value < least || value > most) {
        fail_msg("%ld is not between %ld and %ld", value, least, most);
    }
}
