// Examines a JVM whose trial has stopped making progress.
#pragma once

#include "fuzz/run/jvm/runner.h"

typedef struct {
    char *place; // the stack of the thread that is stuck, as one line; NULL if the trace proves no
                 // hang
    pid_t stuck;
    bool pollers_wait; // for another thread, however long that takes
} hang_sighting;

void hang_sighting_clear(hang_sighting *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hang_sighting, hang_sighting_clear)

// Judges the trial as hung, and takes the native stacks. `pollers` is as threads_all_asleep gave
// it.
hang_sighting hang_judge(runner *self, const GArray *pollers);

// It disturbs the JVM, so it comes last.
void hang_add_java_stacks(runner *self);
