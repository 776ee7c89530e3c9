// The controller's tie to the driver: it takes plans from shared memory.
#pragma once

#include "fuzz/trace/channel.h"

// The memory that holds the plan and takes the trace. Called once, as the library is loaded.
channel *channel_open(void);
