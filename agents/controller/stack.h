// A thread's frames, read by one recorded call.
#pragma once

#include "agents/controller/agent.h"

enum {
    MAX_FRAMES = 256,
};

typedef struct {
    jint count;
    uint16_t
        base; // the height of Worker.run, or 0; in a program, of a virtual thread's entry frames
    uint32_t lap;
    jvmtiFrameInfo frames[MAX_FRAMES];
} stack;

// False if the call failed or the stack is too deep to tell heights.
bool stack_read(actor *self, uint8_t thread, stack *result);

// The same for a worker, and false also where its frames may still change or be hidden, or in a lap
// whose frames PopFrame or ForceEarlyReturn may have undefined.
bool stack_read_defined(actor *self, uint8_t thread, stack *result);

// Whether PopFrame or ForceEarlyReturn may have undefined the worker's frames in this lap.
bool is_altered(const actor *self, uint8_t thread);

// The traits of the method at this depth; 0 where there is no frame.
uint16_t stack_traits(const stack *frames, jint depth);

// Puts the frame at this depth into a record of a call, if there is such a frame.
void stack_describe(const stack *frames, jint depth, record *call);
