// What the commands share.
#pragma once

#include "fuzz/base/error.h"

#include <jansson.h>

// A command gets the arguments from its own name on. It returns the exit status, or sets `error`.
typedef int command_function(char **argv, GError **error);

// X(name, arguments, summary); command_NAME runs it.
#define COMMANDS(X)                                                                                \
    X(run, "TARGET", "Fuzz a target; with -- COMMAND..., in the JVMs of that")                     \
    X(replay, "FINDING", "Bring a finding back from its seed, plan or folder")                     \
    X(minimize, "FINDING", "Shrink a finding to what it needs")                                    \
    X(explain, "FINDING", "Name the VM's functions in which it goes wrong")                        \
    X(compare, "FINDING", "Run a finding on several JDKs")                                         \
    X(export, "FINDING", "Write a small reproducer in C and Java")                                 \
    X(triage, "FILE...", "Group and explain the failures in logs")                                 \
    X(amplify, "-- COMMAND...", "Make a flaky test fail on demand")                                \
    X(report, "DIR", "Write DIR/report.html")                                                      \
    X(merge, "DIR...", "Join output folders")                                                      \
    X(list, "", "Show the targets, operations, invariants and known bugs")

#define AS_DECLARATION(name, ...) command_function command_##name;
COMMANDS(AS_DECLARATION)
#undef AS_DECLARATION

typedef struct {
    const char *name;
    const char *arguments;
    const char *summary;
} command_row;

// The last row has no name.
extern const command_row command_rows[];

// NULL if there is no such command.
const command_row *command_find(const char *name);

typedef struct {
    bool json;        // --json: one JSON value on standard output, and nothing else
    char **arguments; // what is not an option
} command_line;

// Parses `options`, --json and --help, and demands `least` to `most` arguments.
bool cli_parse(char **argv, const GOptionEntry *options, unsigned least, unsigned most,
               command_line *line, GError **error);

void cli_print_json(const json_t *value);

// From now on, SIGINT, SIGTERM and SIGHUP only make cli_interrupted true.
void cli_catch_interrupts(void);
bool cli_interrupted(void);

// So does this moment of the monotonic clock.
void cli_interrupt_at(int64_t time);

// The name of a folder in fuzz-out/ that does not exist yet. Free it.
char *new_output_folder(const char *purpose);
