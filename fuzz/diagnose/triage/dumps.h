// Finds the thread that matters in the dumps of jstack, jcmd, ThreadMXBean, jhsdb, gdb and
// eu-stack.
#pragma once

#include "fuzz/diagnose/triage/failure.h"

typedef struct dump_reader dump_reader;

dump_reader *dumps_new(void);
void dumps_free(dump_reader *self);

// Takes any line, without its indentation. True if it was part of a dump.
bool dumps_read(dump_reader *self, const char *text, uint64_t line);

// A deadlock, a hang in the VM or a hang in Java code; NULL if no thread showed any.
failure *dumps_take_failure(dump_reader *self);

// Whether any line so far was a thread's frame.
bool dumps_has_threads(const dump_reader *self);
