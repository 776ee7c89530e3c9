// How many runs of the command go on at once.
#pragma once

#include "fuzz/diagnose/amplify/run_log.h"
#include "fuzz/diagnose/amplify/test_runner.h"

// The most that may do so, unless the user says otherwise.
unsigned jobs_for(char **command);

// The first runs are alone. Later ones share the cores only as far as each still has all that it
// uses, since a race needs its threads to run at once, and unless they then fail, as for a fixed
// port.
run_log jobs_begin_log(test_runner *runs, bool has_given_jobs);
