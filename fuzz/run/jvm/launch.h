// The command line of a JVM.
#pragma once

#include "fuzz/run/jvm/jdk.h"

// A flag that early updates of 8 and 11 lack.
#define REPORT_TO_OUTPUT "ErrorFileToStdout"

// What the user adds to every JVM. A plan never carries these.
typedef struct {
    char **jvm_arguments; // may be NULL
    char **agents;        // each PATH[=OPTIONS], with an absolute path or a bare name; may be NULL
    char **command;       // whose JVMs plans with does=program run in; may be NULL
    bool chooses_jdk;     // the command gets the run's JDK as JAVA_HOME, and first on PATH
    char *scenario_path;  // a class path of absolute entries, or NULL
    char *scenario_class;
    bool stop_on_crash; // a JVM that crashes stops, with its hs_err file written, instead of ending
} launch_extras;

// The flags that tell one JVM's behaviour from another's. The array frees its strings.
GPtrArray *launch_flags(const jdk *target, const jvm_settings *settings,
                        const launch_extras *extras);

// The same for a JVM of the user's command, which has its own flags besides.
GPtrArray *launch_program_flags(const jdk *target, const jvm_settings *settings,
                                const launch_extras *extras);

// The whole command. A JVM that cannot print its crash report writes it to `error_file`.
GStrv launch_command(const jdk *target, const jvm_settings *settings, const launch_extras *extras,
                     const char *error_file);

// The user's environment, less what would change the JVM's flags unseen.
GStrv launch_environment(const launch_extras *extras);

// The environment of the user's command, whose JVMs report to the socket in `folder`, and write
// their crash reports there.
GStrv launch_command_environment(const jdk *target, const jvm_settings *settings,
                                 const launch_extras *extras, const char *folder);

// Refuses a set-up in which a JVM would fail on this plan through no fault of its own.
bool launch_check(const plan *first, GError **error);
