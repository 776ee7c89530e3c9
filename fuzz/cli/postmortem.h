// Hands a JVM that has failed to a debugger.
#pragma once

#include "fuzz/run/jvm/process.h"

// Returns at an interrupt.
void postmortem_hold(jvm_process *jvm);

void postmortem_dump_core(jvm_process *jvm);
