// Steps that a worker runs inside an event's callback.
#pragma once

#include "fuzz/plan/generate/compose.h"

// Adds a block of them, and what makes its event come.
void compose_callback(composer *self);
