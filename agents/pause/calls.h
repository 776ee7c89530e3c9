// Logs the entry of a function, with its depth among the logged ones.
#pragma once

#include "fuzz/run/cpu/cpu.h"
#include "fuzz/run/trace/call_log.h"

// For a signal handler. `return_slot` is where the function's return address lies.
void calls_append(call_log *log, unsigned candidate, unsigned role, const mcontext_t *thread,
                  uint64_t time);
