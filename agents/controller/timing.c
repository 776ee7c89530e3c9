#include "agents/controller/timing.h"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    NANOS_PER_SECOND = 1000 * 1000 * 1000,
    LONGEST_SPIN = 15 * 1000,
    LONGEST_POLL = 300 * 1000,
    LONGEST_NAP = 10 * 1000 * 1000,
};

uint64_t clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NANOS_PER_SECOND + (uint64_t)now.tv_nsec;
}

// Until a time, since the driver can read that to tell a thread that polls from one that is
// starved.
static void sleep_for(uint64_t time) {
    uint64_t end = clock_now() + time;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
                    &(struct timespec){.tv_sec = (time_t)(end / NANOS_PER_SECOND),
                                       .tv_nsec = (long)(end % NANOS_PER_SECOND)},
                    NULL);
}

// On a JVM's only core, a thread that spins keeps all others still, and one that yields finds them
// only where they have yielded. A timer takes the core back at any instruction.
static bool has_one_core;

// Enough for another thread to get the core and run, and seldom the same.
static uint64_t turn_of_others(void) {
    enum {
        SHORTEST_TURN = 4 * 1000,
        SPREAD = 16381, // a prime, so that a coarse clock gives every remainder
    };
    return has_one_core ? SHORTEST_TURN + (clock_now() % SPREAD) : 0;
}

void dwell(uint64_t time) {
    if (time > (has_one_core ? 0 : LONGEST_SPIN)) {
        sleep_for(time + turn_of_others());
        return;
    }
    for (uint64_t end = clock_now() + time; clock_now() < end;) {
    }
}

// A busy process that is given the core keeps it for milliseconds. When that happens again and
// again, nobody gives way for a while.
bool timing_give_way(void) {
    enum {
        LONG_ABSENCE = 1000 * 1000,
        DEBT_OF_ONE = 16,
        MOST_DEBT = 3 * DEBT_OF_ONE,
        REST_PER_ABSENCE = 16,
    };
    static thread_local unsigned debt;
    static _Atomic uint64_t not_before;
    uint64_t start = clock_now();
    if (start < not_before) {
        return false;
    }
    sched_yield();
    uint64_t absence = clock_now() - start;
    if (absence < LONG_ABSENCE) {
        debt -= debt > 0;
    } else if (debt < MOST_DEBT) {
        debt += DEBT_OF_ONE;
    } else {
        not_before = start + (REST_PER_ABSENCE * absence);
    }
    return true;
}

patience patience_of(uint64_t limit) {
    return (patience){clock_now(), limit};
}

bool patience_left(const patience *wait) {
    uint64_t waited = clock_now() - wait->start;
    if (waited >= wait->limit) {
        return false;
    }
    if (has_one_core || (waited > LONGEST_SPIN && (waited > LONGEST_POLL || !timing_give_way()))) {
        sleep_for((waited / 4 < LONGEST_NAP ? waited / 4 : LONGEST_NAP) + turn_of_others());
    }
    return true;
}

// With more busy threads than cores, every handshake waits for a time slice to end. Linux 6.12 and
// later let a thread ask for short slices; earlier ones ignore the request.
void timing_sharpen(void) {
    enum {
        SHORTEST_SLICE = 100 * 1000
    };
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } attributes = {.size = sizeof attributes,
                    .policy = SCHED_OTHER,
                    .nice = getpriority(PRIO_PROCESS, 0),
                    .runtime = SHORTEST_SLICE};
    syscall(SYS_sched_setattr, 0, &attributes, 0);
    prctl(PR_SET_TIMERSLACK, 1);
    cpu_set_t cores;
    has_one_core = sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) == 1;
}
