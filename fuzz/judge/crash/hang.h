// Where in the VM a thread is stuck, for findings and for triage alike.
#pragma once

#include <stddef.h>

// "vm-hang/Class::function/its::caller" for a thread's native functions, innermost first: the
// first one that is not of libc or a generic wait, lock, park or sleep, and the next such one.
// Names may be mangled, demangled, empty or NULL. "vm-hang/unknown" if none is left. Free it.
char *hang_signature(const char *const *functions, size_t count);

// Whether the thread is in a native method and has not called back into the VM. No name is NULL.
bool hang_is_in_native_method(const char *const *functions, size_t count);

// Whether the function is one of the VM's means of waiting, which does not say what for.
bool hang_only_waits(const char *function);
