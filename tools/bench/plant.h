// Writes a copy of an x86-64 libjvm.so in which one function does nothing and returns 0.
#pragma once

#include <glib.h>

// The function does so in one call of `one_in`, at random. NULL if the library lacks it, or if the
// calls that go through would need an instruction that cannot be moved.
GBytes *plant_fault(const char *libjvm_path, const char *function, unsigned one_in);
