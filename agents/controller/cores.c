#include "agents/controller/cores.h"

#include "agents/controller/agent.h"
#include "agents/controller/native_threads.h"
#include "agents/controller/timing.h"
#include "agents/pause/pause.h"

#include <sched.h>
#include <unistd.h>

enum {
    NO_CORE = -1,
};

static cpu_set_t allowed_cores;

static atomic_int clear_core = NO_CORE;

// Otherwise each suspension stops every thread, and may stall for seconds on one that is just
// returning from native code. Workers then keep out of it.
static bool suspends_by_handshake(void) {
    return release_has(agent.release, RELEASE_HANDSHAKE_SUSPENSION);
}

// Some races need two workers in parallel, or a worker that is preempted by the controller.
void cores_prepare_trial(void) {
    // A worker that never gives way makes such a trial wait for whole time slices.
    unsigned unpinned_one_in = suspends_by_handshake() ? 4 : 8;
    if (CPU_COUNT(&allowed_cores) == 0) {
        sched_getaffinity(getpid(), sizeof allowed_cores, &allowed_cores);
    }
    bool is_pinned =
        CPU_COUNT(&allowed_cores) > 1 && agent.shared->trace.epoch % unpinned_one_in != 0;
    clear_core = is_pinned ? sched_getcpu() : NO_CORE;
}

// HotSpot does not spin in a handshake if its thread is bound to one core.
void cores_pin_controller(void) {
    int core = clear_core;
    if (core != NO_CORE && core != sched_getcpu()) {
        cpu_set_t cores;
        CPU_ZERO(&cores);
        CPU_SET(core, &cores);
        sched_setaffinity(0, sizeof cores, &cores);
        sched_setaffinity(0, sizeof allowed_cores, &allowed_cores);
    }
}

static bool shares_one_core(int avoided) {
    return avoided != NO_CORE && CPU_COUNT(&allowed_cores) == 2;
}

static void avoid_core(int core) {
    // A new thread inherits its maker's cores.
    static thread_local int avoided = NO_CORE - 1;
    if (avoided != core) {
        avoided = core;
        cpu_set_t cores = allowed_cores;
        if (core != NO_CORE) {
            CPU_CLR(core, &cores);
        }
        sched_setaffinity(0, sizeof cores, &cores);
        // Threads that take turns anyway need no interrupt, of 10 us, each time that one wakes.
        sched_setscheduler(0, shares_one_core(core) ? SCHED_BATCH : SCHED_OTHER,
                           &(struct sched_param){0});
    }
}

void cores_pin_worker(void) {
    pause_set_worker();
    avoid_core(clear_core);
}

// A core halts while its worker is suspended, and a virtual one takes 30 us to wake.
void cores_wait_awake(sem_t *semaphore) {
    enum {
        LONGEST_WATCH = 30 * 1000 * 1000
    };
    bool taken = false;
    if (shares_one_core(clear_core)) {
        avoid_core(clear_core);
        for (uint64_t end = clock_now() + LONGEST_WATCH;
             !(taken = sem_trywait(semaphore) == 0) && clock_now() < end && timing_give_way();) {
        }
        avoid_core(NO_CORE);
    }
    if (!taken) {
        semaphore_take(semaphore);
    }
}

// The worker that the first controller is busy with keeps the core for longer.
JNIEXPORT jint JNICALL Java_jvmtifuzz_Agent_offerCore(JNIEnv *, jclass, jint worker, jint laps) {
    enum {
        TURN = 15 * 1000,
        TURN_OF_SUBJECT = 100 * 1000,
        MOST_LAPS = 1 << 16,
        NEVER = 1 << 28
    };
    if (!is_worker_slot(worker) || !suspends_by_handshake()) {
        return NEVER;
    }
    cores_pin_worker();
    thread_slot *slot = &agent.threads[worker];
    uint64_t turn = agent.last_subject == worker ? TURN_OF_SUBJECT : TURN;
    uint64_t ran = clock_now() - slot->offered_at;
    if (2 * ran >= turn) {
        timing_give_way();
    }
    slot->offered_at = clock_now();
    return ran > 2 * turn ? laps - laps / 4 : ran < turn && laps < MOST_LAPS ? 2 * laps : laps;
}
