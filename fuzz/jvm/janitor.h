// A small process that outlives the driver by a moment, to remove its temporary files however it
// ended, `kill -9` included.
#pragma once

#include "fuzz/base/error.h"

#include <sys/types.h>

// Call it before the first thread starts. Later calls do nothing.
bool janitor_start(GError **error);

// A private temporary folder that the janitor removes.
const char *janitor_folder(void);

// HotSpot keeps its attach socket in /tmp whatever it is told, and leaves it there when killed.
void janitor_watch_jvm(pid_t pid);

// Removes the socket of a JVM that has ended. Call it before the process is reaped, while no other
// process can have its id.
void janitor_sweep_jvm(pid_t pid);

// Removes a folder and all below it.
void remove_tree(const char *path);
