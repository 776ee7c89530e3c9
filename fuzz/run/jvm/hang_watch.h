// Decides, from one observation in each beat, what a trial's lack of progress means. It does no
// I/O.
//
// A beat counts only if the driver got to run and the JVM was not stopped, so that time spent
// starved or stopped is not taken for a hang.
#pragma once

#include "fuzz/run/jvm/threads.h"

typedef struct {
    int64_t time;
    uint32_t progress;
    bool is_stopped;
    uint64_t all_asleep; // as threads_all_asleep gives it, if hang_watch_wants_threads
    thread_times stuck;  // of the thread that a confirmation is about
} observation;

typedef enum {
    HANG_UNDECIDED,
    HANG_REFUTED,   // there has been progress during a confirmation
    HANG_SUSPECT,   // it is long enough to be looked into
    HANG_CONFIRMED, // and has lasted ten times as long again
    HANG_DEADLOCK,  // every thread is asleep, or only polls
} hang_verdict;

typedef struct {
    unsigned slowness; // of the JDK; 1 is usual
    bool is_confirming;
    unsigned beats;
    unsigned looks_alike;
    uint64_t all_asleep;
    observation first;
    observation before; // at the start of the present wait for a starved thread
} hang_watch;

// Begins a watch, or with `is_confirming` the long wait after HANG_SUSPECT.
hang_watch hang_watch_begin(unsigned slowness, bool is_confirming, observation first);

// Whether the next observation should look at every thread, which is slow.
bool hang_watch_wants_threads(const hang_watch *self);

hang_verdict hang_watch_observe(hang_watch *self, observation now);
