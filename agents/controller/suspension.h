// Suspending and resuming, in all forms.
#pragma once

#include "agents/controller/agent.h"

// Resumes every thread that the actor holds.
void suspension_release_all(actor *self);

// Resumes every thread that is still suspended, once the controllers are done and `closing` is set.
void suspension_drain(actor *coordinator);
