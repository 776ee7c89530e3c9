// Finds the functions that the plan's pauses name.
#pragma once

#include "fuzz/trace/channel.h"

// Fills the channel's pause table for the next trial. Returns NULL, or why there are no pauses.
const char *pause_sites_fill(channel *shared);
