// How much a signature's pattern may excuse.
#pragma once

// Whether the pattern takes in a whole invariant, or crashes or hangs in any place.
bool known_is_too_broad(const char *pattern);
