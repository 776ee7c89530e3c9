// One function for each row of OPERATIONS.
#pragma once

#include "agents/controller/steps.h"

#define AS_OPERATION_DECLARATION(ID, name, ...) operation_function op_##name;

OPERATIONS(AS_OPERATION_DECLARATION)
