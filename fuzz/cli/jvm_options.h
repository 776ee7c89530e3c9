// The options of every command that starts JVMs.
#pragma once

#include "fuzz/cli/cli.h"
#include "fuzz/diagnose/replay/reproduce.h"
#include "fuzz/run/jvm/runner.h"

enum {
    MAX_JDKS = 64,
    MAX_RUNS = 1000000,
};

// As given; NULL where they were not.
typedef struct {
    char **jdks;
    char **jvm_arguments;
    char **agents;
    char **command;
    char *scenario;
    char *pauses;
    char *duration;
} jvm_options;

// Rows for a table of options. Paths and flags are bytes, which GLib calls file names.
#define JVM_OPTION_ENTRIES(given, duration_help)                                                   \
    {"jdk",                                                                                        \
     0,                                                                                            \
     0,                                                                                            \
     G_OPTION_ARG_FILENAME_ARRAY,                                                                  \
     (void *)&(given).jdks,                                                                        \
     "The JDK; by default JAVA_HOME, then java on PATH",                                           \
     "HOME"},                                                                                      \
        {"duration", 0, 0, G_OPTION_ARG_STRING, (void *)&(given).duration, duration_help, "TIME"}, \
        {"pauses",                                                                                 \
         0,                                                                                        \
         0,                                                                                        \
         G_OPTION_ARG_STRING,                                                                      \
         (void *)&(given).pauses,                                                                  \
         "Whether traps in the VM hold threads (on), only record coverage (watch), do so "         \
         "everywhere (all), or are not set (off)",                                                 \
         "on|off"},                                                                                \
        {"jvm-arg",                                                                                \
         0,                                                                                        \
         0,                                                                                        \
         G_OPTION_ARG_FILENAME_ARRAY,                                                              \
         (void *)&(given).jvm_arguments,                                                           \
         "A flag for every JVM; may be repeated",                                                  \
         "ARG"},                                                                                   \
        {"agent",                                                                                  \
         0,                                                                                        \
         0,                                                                                        \
         G_OPTION_ARG_FILENAME_ARRAY,                                                              \
         (void *)&(given).agents,                                                                  \
         "Your own native or Java agent, to put under test; may be repeated",                      \
         "PATH[=OPTIONS]"},                                                                        \
        {"scenario",                                                                               \
         0,                                                                                        \
         0,                                                                                        \
         G_OPTION_ARG_FILENAME,                                                                    \
         (void *)&(given).scenario,                                                                \
         "Your own Runnable, for the workers to run",                                              \
         "CLASSPATH:CLASS"}

typedef struct {
    GPtrArray *jdks; // at least one
    runner_options runner;
    int64_t duration;
    json_t *lacking; // the options with which FINDING was found, and that are not given now
} jvm_setup;

// As cli_parse for one argument. All that follows `--` is the user's command.
bool jvm_options_parse(char **argv, const GOptionEntry *entries, jvm_options *given,
                       command_line *line, GError **error);

// Checks the options, opens up to `most_jdks` JDKs, and readies the process for starting JVMs.
bool jvm_options_apply(const jvm_options *given, const char *usual_duration, unsigned most_jdks,
                       jvm_setup *setup, GError **error);

// Reads `on` or `off`; NULL is on.
bool option_switch(const char *name, const char *value, bool *on, GError **error);

// Leaves `number` as it is for NULL.
bool option_number(const char *name, const char *value, uint64_t least, uint64_t most,
                   uint64_t *number, GError **error);

// Loads FINDING, and checks that the options give what its plan needs.
bool option_finding(const char *argument, jvm_setup *setup, plan *result, GError **error);

// The reasons for which it proves nothing that FINDING did not show, as a list of clauses.
json_t *option_doubts(const jvm_setup *setup, const runner *in, const plan *wanted,
                      const plan_course *course);

// Fails, as a fault: FINDING did not come back, so there is nothing to `verb`.
bool option_fail_absent(const jvm_setup *setup, const runner *in, const plan *wanted,
                        const plan_course *course, const char *verb, GError **error);

// A seed for a generator that no other run shares.
uint64_t fresh_seed(void);

// Fails, as a fault, where the JDK lacks something without which the plan proves nothing.
bool check_can_run(jdk *target, const plan *wanted, GError **error);
