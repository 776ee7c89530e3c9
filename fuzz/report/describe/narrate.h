// Trace records in words.
#pragma once

#include "fuzz/judge/check/verdict.h"

#include <glib.h>

// "w0 (virtual)", "controller 1", ...
void narrate_actor(GString *text, const plan *of, uint8_t actor);

// "notify_frame_pop w0 0 = NONE, on Tiny.first:3 at height 5"
void narrate_record(GString *text, const trial_evidence *evidence, const record *entry);

// The records that lead up to a violation, one a line. Free it.
char *narrate_trace(const trial_evidence *evidence, uint32_t record_count, const violation *found);
