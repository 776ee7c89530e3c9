// Runs a command under a process that ends all of the command's descendants when the command ends,
// when told to, or when this process dies, be it by `kill -9`.
#pragma once

#include "fuzz/base/error.h"

#include <sys/types.h>

typedef struct {
    pid_t pid;
    int link; // turns readable once everything has ended
} subreaper;

// The command reads nothing, writes both of its streams to `output`, and dumps no core.
bool subreaper_start(subreaper *self, char **command, char **environment, int output,
                     GError **error);

// Ends what still runs. Returns the command's exit status, or 128 + the signal that ended it.
int subreaper_finish(subreaper *self);

// Whether the command has started this process.
bool subreaper_guards(const subreaper *self, pid_t pid);
