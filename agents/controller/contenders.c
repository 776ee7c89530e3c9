#include "agents/controller/contenders.h"

#include "agents/controller/ownership.h"
#include "agents/controller/visits.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    bool is_asleep;
    bool runs_virtual_threads; // a carrier, or the thread that hands unblocked ones to the carriers
} task_state;

static task_state state_of_task(int tid) {
    char text[256] = "";
    (void)snprintf(text, sizeof text, "/proc/self/task/%d/stat", tid);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    const char *name_end = length > 0 ? memrchr(text, ')', (size_t)length) : NULL;
    return (task_state){name_end != NULL && name_end[2] == 'S',
                        strstr(text, "(ForkJoinPool") != NULL ||
                            strstr(text, "(VirtualThread") != NULL};
}

// 0 if the thread has ended.
static uint64_t cpu_time_of(clockid_t clock) {
    struct timespec used;
    return clock_gettime(clock, &used) == 0 ? (uint64_t)used.tv_sec + (uint64_t)used.tv_nsec : 0;
}

// Their CPU time says nothing, since asking for a virtual thread's state wakes a carrier that waits
// for a resumption.
static bool is_scheduler_asleep(void) {
    DIR *tasks = opendir("/proc/self/task");
    bool is_asleep = tasks != NULL;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): the stream is this call's own
    for (const struct dirent *task = NULL; tasks != NULL && (task = readdir(tasks)) != NULL;) {
        task_state state = state_of_task((int)strtol(task->d_name, NULL, 10));
        is_asleep &= state.is_asleep || !state.runs_virtual_threads;
    }
    if (tasks != NULL) {
        closedir(tasks);
    }
    return is_asleep;
}

// One that could run may only lack a carrier.
static bool is_virtual_thread_at_rest(const thread_slot *slot) {
    jint state = 0;
    JVMTI(GetThreadState, slot->thread, &state);
    return state &
           (JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER | JVMTI_THREAD_STATE_WAITING_INDEFINITELY);
}

uint64_t contenders_asleep(const actor *self) {
    uint64_t total = 1;
    bool has_asked = false;
    for (uint8_t i = 0; i < agent.plan->worker_count; i++) {
        const thread_slot *slot = &agent.threads[i];
        if (!(worker_traits(&agent.plan->workers[i]) & USES_MONITOR) || holds(self, i) ||
            !slot->started || slot->finished) {
            continue;
        }
        if (is_virtual(i) && !has_asked && !is_scheduler_asleep()) {
            return 0;
        }
        has_asked |= is_virtual(i);
        // A thread shows as blocked already in MonitorContendedEnter, where its steps may sleep.
        if (!slot->began || is_in_callback(i) ||
            !(is_virtual(i) ? is_virtual_thread_at_rest(slot)
                            : state_of_task(agent.shared->actors[i].tid).is_asleep)) {
            return 0;
        }
        total += is_virtual(i) ? 0 : cpu_time_of(slot->cpu_clock);
    }
    return total;
}
