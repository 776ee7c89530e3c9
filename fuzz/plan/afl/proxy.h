// A job that takes its plans from afl-fuzz. A live JVM cannot be forked, so the job speaks the
// fork-server protocol itself, in front of a warm JVM, and fills AFL++'s map with the run's
// coverage.
#pragma once

#include "fuzz/run/search/campaign.h"

// Whether afl-fuzz started this process.
bool afl_is_driving(void);

// It reads each plan from standard input, and uses the run's first JDK.
job_function afl_job;
