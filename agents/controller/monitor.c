// Looks for a worker that stays blocked on the shared monitor although nobody owns it.
//
// A bystander that enters and leaves the monitor proves that it is free, and each of its exits must
// wake a blocked thread. So if it passes again and again while the kernel has every contender that
// is not suspended asleep, and none uses any CPU time, then nobody is about to take the monitor.
// Starvation cannot look like this: a thread that waits for a CPU is not asleep.
#include "agents/controller/bystander.h"
#include "agents/controller/contenders.h"
#include "agents/controller/java.h"
#include "agents/controller/operations.h"
#include "agents/controller/record.h"
#include "agents/controller/timing.h"

enum {
    BYSTANDER_PASSES = 10,
    BETWEEN_PASSES = 400 * 1000,
};

// A worker with no library code and no lock can be blocked on no other monitor.
static bool is_blocked_on_shared_monitor(const actor *self, uint8_t worker) {
    const thread_slot *slot = &agent.threads[worker];
    jint state = 0;
    return (worker_traits(&agent.plan->workers[worker]) &
            (USES_MONITOR | USES_LOCK | USES_LIBRARY)) == USES_MONITOR &&
           (!is_virtual(worker) || release_has(agent.release, RELEASE_UNMOUNT_AT_MONITORS)) &&
           !holds(self, worker) && slot->began &&
           JVMTI(GetThreadState, slot->thread, &state) == JVMTI_ERROR_NONE &&
           (state & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER) && !slot->finished;
}

// A thread that a pause point holds is asleep too, so the watch outlasts every pause.
static unsigned passes_needed(void) {
    unsigned passes = BYSTANDER_PASSES;
    for (uint32_t i = 0; i < agent.plan->pause_count; i++) {
        passes += agent.plan->pauses[i].time / BETWEEN_PASSES + 1;
    }
    return passes;
}

static void watch_blocked_worker(actor *self, uint8_t worker, uint32_t begin) {
    uint32_t lap = lap_of(self, worker);
    uint64_t used = 0;
    unsigned quiet = 0;
    for (unsigned restless = 0; quiet < passes_needed(); dwell(BETWEEN_PASSES)) {
        if (!bystander_passes(BETWEEN_PASSES)) {
            return;
        }
        uint64_t before = used;
        used = contenders_asleep(self);
        if (lap_of(self, worker) != lap || !is_blocked_on_shared_monitor(self, worker)) {
            break;
        }
        quiet = used != 0 && used == before ? quiet + 1 : 0;
        if (quiet == 0 && ++restless > 2) {
            return;
        }
    }
    record_note(self, (record){.code = NOTE_MONITOR_PROBED,
                               .subject = worker,
                               .begin = begin,
                               .marks = quiet == passes_needed() ? MARK_YES : 0});
}

void op_check_monitor(actor *self, plan_step step) {
    if (self->held == 0 || agent.plan->wild) {
        return;
    }
    record call = call_step(self, step);
    for (uint8_t i = 0; i < agent.plan->worker_count; i++) {
        // Owning the worker keeps other controllers from suspending it meanwhile.
        if (is_blocked_on_shared_monitor(self, i) && thread_claim(self, i)) {
            watch_blocked_worker(self, i, call.begin);
            thread_release(self, i);
            break;
        }
    }
    call_end(self, &call, JVMTI_ERROR_NONE);
}
