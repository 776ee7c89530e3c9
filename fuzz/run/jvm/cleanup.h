// A small process that outlives the driver by a moment, to remove its temporary files however it
// ended, `kill -9` included.
#pragma once

#include "fuzz/base/error.h"

#include <sys/types.h>

// Call it before the first thread starts. Later calls do nothing.
bool cleanup_start(GError **error);

// A private temporary folder that the cleanup process removes.
const char *cleanup_folder(void);

// HotSpot keeps its attach socket in /tmp whatever it is told, and leaves it there when killed.
void cleanup_watch_jvm(pid_t pid);

// Removes the socket of a JVM that has ended. Call it before the process is reaped, while no other
// process can have its id.
void cleanup_sweep_jvm(pid_t pid);
