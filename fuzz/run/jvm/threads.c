#include "fuzz/run/jvm/threads.h"

#include "fuzz/base/duration.h"

#include <linux/futex.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>

// Empty where it cannot be read.
static char *read_about(pid_t pid, pid_t tid, const char *name) {
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/%s", pid, tid, name);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

thread_times threads_times(pid_t pid, pid_t tid) {
    g_autofree char *text = read_about(pid, tid, "schedstat");
    char *rest = text;
    thread_times times = {.ran = g_ascii_strtoll(rest, &rest, 10)};
    times.starved = g_ascii_strtoll(rest, &rest, 10);
    times.turns = g_ascii_strtoll(rest, NULL, 10);
    return times;
}

static char state_in(const char *status) {
    const char *name_end = strrchr(status, ')');
    return name_end == NULL ? '\0' : name_end[2];
}

char threads_state(pid_t pid, pid_t tid) {
    g_autofree char *status = read_about(pid, tid, "stat");
    return state_in(status);
}

// These wake on a timer to see that they have no work. The VM thread is not among them, since its
// periodic safepoint can end a stall.
static bool is_periodic(const char *status) {
    return g_regex_match_simple(
        "^\\d+ \\((VM Periodic Tas|C[12] CompilerThre|Sweeper thread|Monitor Deflati|"
        "Service Thread|G1 Service|G1 Refine#\\d+|G1 Young RemSet|G1 Refine Contr|"
        "[XZ](Director|Stat|Uncommitter\\S*)|Shenandoah Unco)\\) S",
        status, G_REGEX_RAW, 0);
}

typedef struct {
    int64_t time_left; // INT64_MAX with no time-out; not positive if unknown or overdue
    uint64_t stack_pointer;
} thread_sleep;

static int64_t time_until(pid_t pid, uint64_t address, clockid_t clock) {
    struct timespec end = {0};
    struct timespec now;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): an address in the other process
    struct iovec remote = {(void *)(uintptr_t)address, sizeof end};
    process_vm_readv(pid, &(struct iovec){&end, sizeof end}, 1, &remote, 1, 0);
    clock_gettime(clock, &now);
    return (CLAMP(end.tv_sec, 0, now.tv_sec + 3600) - now.tv_sec) * SECOND +
           CLAMP(end.tv_nsec, 0, SECOND) - now.tv_nsec;
}

// The file holds the call's number, its six arguments, and the stack pointer.
static thread_sleep sleep_of(pid_t pid, pid_t tid) {
    enum {
        WORDS = 8
    };
    g_autofree char *text = read_about(pid, tid, "syscall");
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    if (g_strv_length(words) < WORDS) {
        return (thread_sleep){0};
    }
    uint64_t call[WORDS];
    for (unsigned i = 0; i < WORDS; i++) {
        call[i] = g_ascii_strtoull(words[i], NULL, 0);
    }
    thread_sleep sleep = {.stack_pointer = call[WORDS - 1]};
    uint64_t command = call[2] & (uint32_t)FUTEX_CMD_MASK;
    bool in_futex = call[0] == SYS_futex && (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET);
    if (call[0] == SYS_accept || (in_futex && call[4] == 0)) {
        sleep.time_left = INT64_MAX;
    } else if (in_futex && command == FUTEX_WAIT_BITSET) {
        sleep.time_left = time_until(
            pid, call[4], call[2] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC);
    } else if (call[0] == SYS_clock_nanosleep && call[1] == CLOCK_MONOTONIC &&
               call[2] == TIMER_ABSTIME) {
        sleep.time_left = time_until(pid, call[3], CLOCK_MONOTONIC);
    }
    return sleep;
}

// 0 if the thread may do something soon, and otherwise a number that changes when it does.
static uint64_t mark_of_sleep(pid_t pid, pid_t tid, GArray *pollers) {
    // A stall that lasts until then is a hang whatever follows.
    const int64_t too_late = 10 * SECOND;
    thread_sleep sleep = sleep_of(pid, tid);
    if (sleep.time_left > too_late) {
        return (uint64_t)threads_times(pid, tid).turns;
    }
    if (sleep.time_left <= 0 || pollers == NULL) {
        return 0;
    }
    g_array_append_val(pollers, tid);
    return sleep.stack_pointer;
}

uint64_t threads_all_asleep(pid_t pid, GArray *pollers) {
    g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
    g_autoptr(GDir) tasks = g_dir_open(path, 0, NULL);
    uint64_t digest = 0;
    for (const char *name = NULL; tasks != NULL && (name = g_dir_read_name(tasks)) != NULL;) {
        pid_t tid = (pid_t)g_ascii_strtoll(name, NULL, 10);
        g_autofree char *status = read_about(pid, tid, "stat");
        if (is_periodic(status)) {
            continue;
        }
        uint64_t mark = state_in(status) == 'S' ? mark_of_sleep(pid, tid, pollers) : 0;
        if (mark == 0) {
            return 0;
        }
        digest = (digest * 31 + (uint64_t)tid) * 1000003 + mark;
    }
    return digest;
}
