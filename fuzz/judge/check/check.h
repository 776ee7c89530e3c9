// The checker: a model of the specification that takes a trace and gives violations. It needs no
// JVM, does no I/O, and decides by the order of records, never by their times.
#pragma once

#include "fuzz/judge/check/verdict.h"

void check_trial(const trial_evidence *evidence, verdict *result);
