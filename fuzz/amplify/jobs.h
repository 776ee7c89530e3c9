// How many runs of the command go on at once.
#pragma once

#include "fuzz/amplify/bench.h"
#include "fuzz/amplify/runner.h"

// The most that may do so, unless the user says otherwise.
unsigned jobs_for(char **command);

// The first runs are alone. Later ones share the cores only as far as each still has all that it
// uses, since a race needs its threads to run at once, and unless they then fail, as for a fixed
// port.
bench jobs_open_books(runner *runs, bool has_given_jobs);
