// Remembers, for each place in which a JDK has stalled, how the long wait for it ended. Any thread
// may use it.
#pragma once

typedef struct stalls stalls;

typedef enum {
    STALL_WAIT,    // the caller must wait, and then call stalls_end_wait
    STALL_IS_HANG, // one in this place has lasted before
    STALL_GIVE_UP, // another runner is waiting for one, or the last one passed
} stall_advice;

stalls *stalls_new(void);
void stalls_free(stalls *self);

// Load alone can cause a stall that passes, so with `again` such a place is still waited for.
stall_advice stalls_advise(stalls *self, const char *place, bool again);

// `lasting_place` is where the JVM still hung at the end, or NULL.
void stalls_end_wait(stalls *self, const char *place, const char *lasting_place);
