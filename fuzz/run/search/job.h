// One job of a run: it gives JVM after JVM a life of trials, and chooses their plans.
#pragma once

#include "fuzz/run/search/campaign.h"

job_function job_run;
