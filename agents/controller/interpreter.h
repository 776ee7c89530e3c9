// Tells compiled code from the interpreter's, by its address.
#pragma once

#include "agents/controller/agent.h"

// Asks the VM once, and records the answer each time.
void interpreter_find(actor *self);

bool interpreter_is_found(void);

// False for 0, and until the interpreter is found.
bool is_compiled_code(uintptr_t address);

// In a native method, the code that called it; or 0. HotSpot's native wrappers keep a frame
// pointer, above which lies their caller's address.
#define JAVA_CALLER()                                                                              \
    (interpreter_is_found() ? (*(const uintptr_t **)__builtin_frame_address(0))[1] : 0)
