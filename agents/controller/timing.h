// Clocks and waits. All times are nanoseconds.
#pragma once

#include <stdint.h>

uint64_t clock_now(void);

// Spins for a short time and sleeps for a long one. In a JVM with one core, no wait spins.
void dwell(uint64_t time);

// Offers the core to another thread. False where that has lately cost too much.
bool timing_give_way(void);

typedef struct {
    uint64_t start;
    uint64_t limit;
} patience;

patience patience_of(uint64_t limit);

// One turn of a polling loop. Gives the CPU away more and more, and is false once the time is up.
bool patience_left(const patience *wait);

// Makes the kernel switch between this thread, and all that it starts, as often as it can.
void timing_sharpen(void);
