// The JVM under test, as a child process.
#pragma once

#include "fuzz/trace/channel.h"

#include <sys/types.h>

#define CHILD_OUTPUT_FILE "output.txt"

// The exit statuses of run.sh.
enum {
    BUG_ABSENT,
    BUG_SHOWN,
    SET_UP_FAILED,
    NOTHING_JUDGED,
};

// Waits are counted in beats, so that time spent starved or stopped is not taken for a hang.
enum {
    CHILD_BEAT_MILLISECONDS = 10,
};

typedef struct {
    channel *shared;
    pid_t pid;
    int socket;
    bool ended;
    int exit_status; // negative for a signal
} child;

child child_start(char **command, const plan *wanted);

// Waits for one beat at most. True if the agent has had its turn, or the JVM has ended.
bool child_listen(child *self);

void child_dispose(child *self);
