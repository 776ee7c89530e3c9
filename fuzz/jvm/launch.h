// The command line of a JVM.
#pragma once

#include "fuzz/jvm/jdk.h"

// A flag that early updates of 8 and 11 lack.
#define REPORT_TO_OUTPUT "ErrorFileToStdout"

// What the user adds to every JVM. A plan never carries these.
typedef struct {
    char **jvm_arguments; // may be NULL
    char *scenario_jar;   // absolute, or NULL
    char *scenario_class;
    bool stop_on_crash; // a JVM that crashes stops, with its hs_err file written, instead of ending
} launch_extras;

// The flags that tell one JVM's behaviour from another's. The array frees its strings.
GPtrArray *launch_flags(const jdk *target, const jvm_settings *settings,
                        const launch_extras *extras);

// The whole command. A JVM that cannot print its crash report writes it to `error_file`.
GStrv launch_command(const jdk *target, const jvm_settings *settings, const launch_extras *extras,
                     const char *error_file);

// The user's environment, less what would change the JVM's flags unseen.
GStrv launch_environment(void);

// Refuses a set-up in which a JVM would fail on this plan through no fault of its own.
bool launch_check(const plan *first, GError **error);
