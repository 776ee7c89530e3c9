// Ways to make a step meet what shares VM state with it, which chance alone seldom does.
#pragma once

#include "fuzz/plan/generate/composer.h"

// Adds a controller that works on the same thing at the same time, if any operation does.
void combine_with_rival(composer *self, plan_step step);

// Appends the step with an event that it causes switched on just around it, so that the VM has had
// no time to prepare for the event. False if it causes none.
bool combine_with_own_event(composer *self, plan_script *script, plan_step step);
