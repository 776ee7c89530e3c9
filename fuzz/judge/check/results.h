// The codes that calls return.
#pragma once

#include "fuzz/judge/check/verdict.h"

// "OPAQUE_FRAME" and the like.
const char *result_name(int result);

// Whether the operation may give it for some thread, in some state and on some release.
bool result_may_be_legal(operation_id operation, int result);
