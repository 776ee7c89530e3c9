// What the kernel says of a process's threads.
#pragma once

#include <glib.h>
#include <stdint.h>
#include <sys/types.h>

// Zero where the kernel does not say.
typedef struct {
    int64_t ran;     // nanoseconds
    int64_t starved; // the same, waiting for a core
    int64_t turns;   // how often it has been given one
} thread_times;

thread_times threads_times(pid_t pid, pid_t tid);

// The letter that `ps` shows, or 0 if the thread is gone.
char threads_state(pid_t pid, pid_t tid);

// 0 unless every thread is asleep, but for HotSpot's periodic ones. Otherwise a number that changes
// whenever one of them runs.
//
// A time-out that is due within seconds gives 0 too. With `pollers`, the id of such a thread is put
// there instead, and the number changes only when it next sleeps in another place.
uint64_t threads_all_asleep(pid_t pid, GArray *pollers);
