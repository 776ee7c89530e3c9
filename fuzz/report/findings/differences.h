// Calls that one build always answers in one way, and another build does not.
#pragma once

#include <jansson.h>

// Takes each build's {call and state of its thread: {result: trials}}, and returns
// [{call, new: {result: trials}, baseline: {result: trials}}].
json_t *differences_between(const json_t *changed, const json_t *baseline);
