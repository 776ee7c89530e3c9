// Where the JVMs of the user's command report to the driver. agents/launcher is the other side.
#pragma once

#include "fuzz/base/error.h"

#include <limits.h>
#include <sys/types.h>

// A socket in the open folder `directory`, whose path is `folder`; -1 on an error. It turns
// readable when a JVM calls.
int listener_open(int directory, const char *folder, GError **error);

typedef struct {
    int socket; // -1 if nobody has called
    pid_t pid;
    char libjvm[PATH_MAX + 1];
} calling_jvm;

calling_jvm listener_accept(int listener);

// Takes the environment, and returns one in which every JVM gets these flags. They come before the
// user's own, which therefore win.
GStrv listener_environment(GStrv environment, const char *const *flags);

// Takes the environment, and returns one whose PATH and JAVA_HOME lead to this JDK, unless it is
// NULL.
GStrv listener_choose_jdk(GStrv environment, const char *home);

// Fails unless the command's program exists.
bool listener_check_command(char *const *command, GError **error);
