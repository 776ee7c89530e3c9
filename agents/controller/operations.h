// One function for each row of OPERATIONS.
#pragma once

#include "agents/controller/ownership.h"

// `step.thread` is never THREAD_SELF here. An operation that LIKES_SUSPENDED owns its thread.
typedef void operation_function(actor *self, plan_step step);

#define AS_OPERATION_DECLARATION(ID, name, ...) operation_function op_##name;

OPERATIONS(AS_OPERATION_DECLARATION)
