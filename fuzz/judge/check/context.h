// Gathers, as the model walks, the context of each thread.
#pragma once

#include "fuzz/judge/check/model.h"

void context_start(model *self);

// Call it before the rest of the model takes the current record in.
void context_apply(model *self);

// With anything but one thread, what holds for any of them. It has no open calls.
context_set context_of_thread(const model *self, uint8_t thread);

wide_set context_open_calls(const model *self);

// Those of LOOPING, RETURNING and THROWING that hold for a call on a frame.
uint64_t context_of_position(const model *self, const record *call);

// Whether a thread of a program has provably run no compiled code since this record.
bool context_is_interpreted(const model *self, uint8_t thread, uint32_t since);
