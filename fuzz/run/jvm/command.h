// One run of the user's command, and the JVMs that it starts.
#pragma once

#include "fuzz/run/jvm/process.h"
#include "fuzz/run/launcher/subreaper.h"

typedef struct {
    const jdk *target; // JVMs of other JDKs are left alone; with NULL, all are
    const launch_extras *extras;
    plan first;    // gives its JVMs their settings
    bool is_alone; // no JVM gets a channel
    char *folder;
    int listener;
    subreaper guard;
    bool ended;
    int status;
    jvm_process *nobody; // holds the command's output, and stands in where there is no JVM
    GPtrArray *jvms;     // those with a channel
    unsigned admitted;
    char *other_libjvm; // of the first JVM that was left alone for its JDK, or NULL
} user_command;

// `extras` must outlive it.
user_command *command_start(const jdk *target, const plan *first, const launch_extras *extras,
                            bool is_alone, GError **error);

// Ends all that it has started.
void command_end(user_command *self);

void command_free(user_command *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(user_command, command_free)

// Waits, at most this long, until the command ends or a JVM starts, gets ready or ends. No trial
// may be under way.
bool command_attend(user_command *self, int64_t time, GError **error);

// Fails, with the end of the command's output.
bool command_fail(const user_command *self, const char *problem, GError **error);

// Fails if the command has ended without a JVM that could be given a channel.
bool command_check_jvms(const user_command *self, GError **error);

// The home of the JDK of the command's first JVM, which is ended before it runs any code. Free it.
char *command_find_jdk(const launch_extras *extras, bool (*interrupted)(void), GError **error);
