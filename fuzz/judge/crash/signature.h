// The parts of a signature: text with all that differs between runs and builds taken out.
#pragma once

#include <glib.h>

// "A::b" for a symbol as hs_err, gdb or jhsdb print it, or a mangled one: no return type,
// template argument, parameter, clone suffix or offset. "" if there is no name. Free it.
char *signature_function(const char *symbol);

// Whether the function says nothing about a cause: error reporting, oop access, handles.
bool signature_is_helper(const char *function);

// Whether it walks stacks. Which of those trips over a bad frame is chance; their caller walked
// what it should not have.
bool signature_is_walker(const char *function);

// Appends "/NAME", cut to 64 bytes, with '_' for what a signature may not hold.
void signature_add_name(GString *signature, const char *name);

// Appends "/the-first-words" of a message, without its numbers, addresses and paths.
void signature_add_words(GString *signature, const char *message);
