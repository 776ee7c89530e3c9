// Questions that may be asked about any thread at any time.
#pragma once

#include "agents/controller/agent.h"

// The virtual thread that is on this carrier, as a local reference; or NULL. It makes no record.
jthread mounted_on(jthread carrier);
