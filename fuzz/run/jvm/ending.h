// Has a trial judged, once it is known how it ended.
#pragma once

#include "fuzz/run/jvm/runner.h"

void ending_judge(runner *self, trial_ending ending);

// The trial is inconclusive, and the JVM is given up.
void ending_judge_nothing(runner *self);

// Drops what is known of a crash or a hang.
void ending_forget(runner *self);

// Notes that the crash or hang lies in VM functions that have no names. The texts are as in
// jvm_death.
void ending_lack_symbols(runner *self, const char *stem, const char *place);

// For a JVM that has ended or is crashing. Fails for the user's fault or the harness's.
bool ending_judge_exit(runner *self, GError **error);

// For a JVM that a trap may have killed: if it ran the user's code with traps, there will be no
// more.
bool ending_give_up_traps(runner *self);
