// Runs the installed command from a test, as a user would.
#pragma once

#include "fuzz/testing/unit.h"

#include <glib.h>
#include <jansson.h>

typedef struct {
    int status; // the exit status, or 128 + the signal
    char *out;
    char *err;
    json_t *json; // standard output, where it is one JSON value
} outcome;

// The command's absolute path.
const char *command_path(void);

// A new empty folder that Bazel removes.
char *new_folder(void);

// The path of a file that holds this text, in a new folder.
char *new_file(const char *name, const char *text);

// Runs a shell-quoted command line in a new empty folder. The test's end frees the outcome.
outcome run_program(const char *format, ...) G_GNUC_PRINTF(1, 2);

// The same for `jvmti-fuzz ARGUMENTS`.
#define jvmti_fuzz(format, ...) run_program("%s " format, command_path(), ##__VA_ARGS__)

// Fails with the command's output unless it exited with `status`.
void assert_status(outcome result, int status);

// The home of the test JDK whose version starts with `version`: "21.0.10", or "25". Skips the test
// where there is none.
const char *jdk_home(const char *version);

// The option that loads agents/shim with this fault, which the test must have as data.
char *fault_option(const char *fault);

// The home of a JDK whose bin/java is this script.
char *jdk_with_launcher(const char *script);

// The home of a JDK whose every JVM has that fault.
char *jdk_with_fault(const char *version, const char *fault);

// The home of a copy of a JDK, in which this shell command has changed ./libjvm.so.
char *jdk_with_own_vm(const char *version, const char *command);

// A folder for --corpus that holds a plan with this text, or this file of the repository.
char *new_corpus(const char *plan);
char *shipped_corpus(const char *name);

// The absolute path of a file of the repository.
char *project_file(const char *name);

// The first finding of a summary whose `field` equals `value`, or NULL.
json_t *finding_with(const json_t *summary, const char *field, const char *value);

const char *text_of(const json_t *object, const char *field);

// What "findings/0/known" leads to, or NULL.
const json_t *value_at(const json_t *value, const char *path);
