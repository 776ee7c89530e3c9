// Who is at fault in a crash, as far as its report says.
#pragma once

#include "fuzz/diagnose/triage/failure.h"
#include "fuzz/judge/crash/hs_err.h"

// `line` is where the report begins.
failure *culprit_failure(const hs_err *facts, uint64_t line);

// Takes what the report says of the host's memory, long after the stack. `memory` may be NULL.
void culprit_weigh_memory(failure *crash, const char *memory);
