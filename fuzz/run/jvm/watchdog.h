// Waits for a trial to end, and judges it however it ends.
#pragma once

#include "fuzz/run/jvm/runner.h"

// Fills the runner's evidence, verdict and death.
bool watchdog_see_through(runner *self, GError **error);

// The same for a JVM whose launch was the whole trial.
bool watchdog_judge_launch(runner *self, GError **error);
