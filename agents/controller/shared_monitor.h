// A controller as the owner of the monitor that the workers share.
#pragma once

#include "agents/controller/agent.h"

// False if the plan could then deadlock.
bool monitor_may_be_entered(void);

void monitor_enter(actor *self);

// Does nothing unless the actor owns it.
void monitor_exit(actor *self);
