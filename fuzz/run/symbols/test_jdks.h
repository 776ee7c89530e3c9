// The JDKs that the tests of symbols and pause points go through.
#pragma once

#include "fuzz/testing/command.h"

// A test that takes a version as its state, once for each release.
#define ON_JDK(test, version)                                                                      \
    {.name = #test " " version, .test_func = (test), .initial_state = (version)}
#define ON_EACH_JDK(test)                                                                          \
    ON_JDK(test, "8"), ON_JDK(test, "11"), ON_JDK(test, "17"), ON_JDK(test, "20"),                 \
        ON_JDK(test, "21.0.0"), ON_JDK(test, "21.0.2"), ON_JDK(test, "21.0.10"),                   \
        ON_JDK(test, "22"), ON_JDK(test, "23"), ON_JDK(test, "24"), ON_JDK(test, "25"),            \
        ON_JDK(test, "26"), ON_JDK(test, "27"), ON_JDK(test, "28")

// Skips the test where there is no such JDK.
static inline const char *test_libjvm(const char *version) {
    const char *home = jdk_home(version);
    outcome found = run_program("find -L '%s' -path '*/server/libjvm.so' -print -quit", home);
    assert_contains(found.out, "libjvm.so");
    return g_strchomp(found.out);
}
