// Which of HotSpot's functions are worth watching and which are safe, judged by name alone.
#pragma once

#include "fuzz/run/symbols/symbols.h"

// A quick test on a mangled symbol. It passes every candidate, and few others.
bool policy_may_be_candidate(const char *symbol);

// The rest of that test, on the name.
bool policy_is_candidate(const char *name);

function_safety policy_safety(const char *name);

// Whether it releases one of the VM's mutexes. A pause there stands for one at every function that
// runs under a mutex, inlined or not.
bool policy_unlocks(const char *name);

// From 0 to 1: how much the same evidence says against this function, compared with one of JVMTI's.
double policy_interest(const char *name);
