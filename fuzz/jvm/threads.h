// What the kernel says of a process's threads.
#pragma once

#include <stdint.h>
#include <sys/types.h>

// Zero where the kernel does not say.
typedef struct {
    int64_t ran;     // nanoseconds
    int64_t starved; // the same, waiting for a core
    int64_t turns;   // how often it has been given one
} thread_times;

thread_times threads_times(pid_t pid, pid_t tid);

// 0 unless every thread sleeps with no time-out, but for HotSpot's periodic ones. Otherwise a
// number that changes whenever one of them runs.
uint64_t threads_all_asleep(pid_t pid);
