#include "fuzz/run/jvm/environment.h"

GStrv environment_without_java_options(GStrv environment) {
    static const char *const hidden[] = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS",
                                         "CLASSPATH"};
    for (size_t i = 0; i < G_N_ELEMENTS(hidden); i++) {
        environment = g_environ_unsetenv(environment, hidden[i]);
    }
    // In the C locale, Java cannot name a file with letters outside ASCII.
    return g_environ_setenv(environment, "LC_ALL", "C.UTF-8", true);
}
