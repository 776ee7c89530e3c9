// A plan as one shell-safe word: `jf1-`, then its text, deflated and in URL-safe Base64.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/plan/format/plan.h"

// Free it.
char *seed_encode(const plan *self);

// Whether the word is meant as a seed, even a damaged one.
bool seed_recognise(const char *word);

// White space, as where a mail has wrapped the seed, is ignored.
bool seed_decode(const char *seed, plan *result, GError **error);
