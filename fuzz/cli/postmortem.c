#include "fuzz/cli/postmortem.h"

#include "fuzz/cli/cli.h"
#include "fuzz/cli/status.h"

#include <signal.h>
#include <sys/resource.h>

void postmortem_hold(jvm_process *jvm) {
    g_autofree char *advice =
        jvm->ended ? g_strdup("The JVM has ended, so there is none to hold.\n")
                   : g_strdup_printf(
                         "The JVM is held as process %d. Attach with: gdb -p %d\nCtrl-C ends it.\n",
                         jvm->pid, jvm->pid);
    status_print(stderr, advice);
    // Nothing here may wait for the process, since a debugger must get its stops.
    while (!jvm->ended && !cli_interrupted()) {
        g_usleep(100 * G_TIME_SPAN_MILLISECOND);
    }
}

// The kernel writes the dump where kernel.core_pattern says: as a rule, in the JVM's working
// folder.
void postmortem_dump_core(jvm_process *jvm) {
    struct rlimit limit;
    getrlimit(RLIMIT_CORE, &limit);
    limit.rlim_cur = limit.rlim_max;
    if (jvm->ended || limit.rlim_max == 0 || prlimit(jvm->pid, RLIMIT_CORE, &limit, NULL) != 0) {
        status_print(stderr,
                     jvm->ended ? "The JVM has ended, so there is no core to dump.\n"
                                : "The hard limit on core files is 0; raise it with ulimit -Hc.\n");
        return;
    }
    process_signal(jvm, SIGABRT);
    process_signal(jvm, SIGCONT);
    while (process_listen(jvm) != HEARD_END) {
    }
    g_autofree char *pattern = NULL;
    g_file_get_contents("/proc/sys/kernel/core_pattern", &pattern, NULL, NULL);
    g_autofree char *advice =
        g_strdup_printf("The core of process %d is dumped, as kernel.core_pattern says: %s\n",
                        jvm->pid, pattern == NULL ? "core" : g_strchomp(pattern));
    status_print(stderr, advice);
}
