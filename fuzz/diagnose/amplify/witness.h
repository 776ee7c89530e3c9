// The Java stacks of held threads, from the thread dumps that they have had the VM write.
#pragma once

#include <glib.h>

// The flag that makes each JVM write its output into `folder`. Free it.
char *witness_log_flag(const char *folder);

// Appends each distinct stack of the witnesses as a GStrv of its first frames.
void witness_read_stacks(const char *folder, const GArray *witnesses, GPtrArray *stacks);
