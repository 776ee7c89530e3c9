// What a trial's operations have changed and the next trial must not find.
#pragma once

#include "agents/controller/agent.h"

typedef void cleanup_function(actor *coordinator);

// Has it run once, after the workers have ended. Takes no lock.
void cleanup_add(cleanup_function *undo);

void cleanup_run(actor *coordinator);
