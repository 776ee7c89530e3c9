// A context as words with commas between them: circumstances, operations (`suspend`), operations
// that are under way (`in:suspend`), and events (`FramePop`).
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/plan/format/context.h"

// Adds the words to `set`.
bool context_parse(const char *text, context_set *set, GError **error);

// Free it.
char *context_text(context_set set);

// The member that context_text would print first, or none.
context_set context_first(context_set set);
