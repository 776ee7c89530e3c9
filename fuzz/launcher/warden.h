// Runs a command under a process that ends all of the command's descendants when the command ends,
// when told to, or when this process dies, be it by `kill -9`.
#pragma once

#include "fuzz/base/error.h"

#include <sys/types.h>

typedef struct {
    pid_t pid;
    int link; // turns readable once everything has ended
} warden;

// The command reads nothing, writes both of its streams to `output`, and dumps no core.
bool warden_start(warden *self, char **command, char **environment, int output, GError **error);

// Ends what still runs. Returns the command's exit status, or 128 + the signal that ended it.
int warden_finish(warden *self);

// Whether the command has started this process.
bool warden_guards(const warden *self, pid_t pid);
