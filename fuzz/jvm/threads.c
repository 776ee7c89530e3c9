#include "fuzz/jvm/threads.h"

#include <glib.h>
#include <linux/futex.h>
#include <stdbool.h>
#include <string.h>
#include <sys/syscall.h>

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

// These wake on a timer to see that they have no work. The VM thread is not among them, since its
// periodic safepoint can end a stall.
static bool is_periodic(const char *status) {
    return g_regex_match_simple(
        "^\\d+ \\((VM Periodic Tas|C[12] CompilerThre|Sweeper thread|Monitor "
        "Deflati|Common-Cleaner|"
        "G1 Service|G1 Refine#\\d+|G1 Young RemSet|[XZ](Director|Stat|Uncommitter\\S*)|"
        "Shenandoah Unco)\\) S",
        status, G_REGEX_RAW, 0);
}

// The file holds the call's number and then its arguments.
static bool waits_for_good(pid_t pid, pid_t tid) {
    enum {
        FUTEX_COMMAND = 2,
        FUTEX_TIMEOUT = 4,
    };
    g_autofree char *text = read_about(pid, tid, "syscall");
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    if (g_strv_length(words) <= FUTEX_TIMEOUT) {
        return false;
    }
    gint64 call = g_ascii_strtoll(words[0], NULL, 10);
    guint64 command = g_ascii_strtoull(words[FUTEX_COMMAND], NULL, 16) & (guint32)FUTEX_CMD_MASK;
    return call == SYS_accept ||
           (call == SYS_futex && (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET) &&
            g_ascii_strtoull(words[FUTEX_TIMEOUT], NULL, 16) == 0);
}

uint64_t threads_all_asleep(pid_t pid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
    g_autoptr(GDir) tasks = g_dir_open(path, 0, NULL);
    uint64_t digest = 0;
    for (const char *name = NULL; tasks != NULL && (name = g_dir_read_name(tasks)) != NULL;) {
        pid_t tid = (pid_t)g_ascii_strtoll(name, NULL, 10);
        g_autofree char *status = read_about(pid, tid, "stat");
        if (is_periodic(status)) {
            continue;
        }
        const char *name_end = strrchr(status, ')');
        bool is_asleep = name_end != NULL && name_end[2] == 'S' && waits_for_good(pid, tid);
        int64_t turns = is_asleep ? threads_times(pid, tid).turns : 0;
        if (turns == 0) {
            return 0;
        }
        digest = (digest * 31 + (uint64_t)tid) * 1000003 + (uint64_t)turns;
    }
    return digest;
}
