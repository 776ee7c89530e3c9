// A trial that is written by hand, for the checker to judge. There is one at a time.
#pragma once

#include "fuzz/judge/check/check.h"

#include <stddef.h>

// The methods that every sketch has. Those from PLAIN_METHOD on return normally.
enum {
    RUN_METHOD = 1,
    THROWING_METHOD,
    SUBJECT_METHOD,
    PLAIN_METHOD,
    SKETCHED_METHODS = 256,
};

enum {
    RUN_HEIGHT = 2,
    VIRTUAL_WORKER = 1, // w0 is a platform thread; both are alive
};

typedef struct {
    int release;
    plan plan;
    trace trace;
    method_table methods;
} trial_sketch;

extern trial_sketch sketch;

void sketch_restart(void);

// Each returns the index of its record. A call is the first controller's unless it names another
// actor than w0; events and notes are their subject's.
uint32_t sketch_begin(record call);
uint32_t sketch_end(uint32_t begin, int result);
uint32_t sketch_call(record call, int result);
uint32_t sketch_on_frame(record call); // inside a suspension of w0
uint32_t sketch_event(record event);
uint32_t sketch_note(record note);

#define CALL(ID, ...) sketch_call((record){.code = OP_##ID, __VA_ARGS__}, 0)
#define CALL_ON_FRAME(ID, ...) sketch_on_frame((record){.code = OP_##ID, __VA_ARGS__})
#define EVENT(ID, ...) sketch_event((record){.code = EVENT_##ID, __VA_ARGS__})
#define NOTE(ID, ...) sketch_note((record){.code = NOTE_##ID, __VA_ARGS__})
#define ENABLE(ID) CALL(ENABLE, .value = EVENT_##ID)
#define DISABLE(ID) CALL(DISABLE, .value = EVENT_##ID)

// The verdict lasts until the next one.
const verdict *sketch_judge(trial_ending ending);

// Judges any bytes as the trace that a wrecked JVM has left, and aborts if the verdict is
// malformed.
const verdict *sketch_judge_garbage(const uint8_t *bytes, size_t size);
