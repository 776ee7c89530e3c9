#include "agents/controller/snapshots.h"

#include "agents/controller/agent.h"

#include <errno.h>
#include <unistd.h>

static void take_snapshot(int, siginfo_t *request, void *interrupted) {
    unsigned index = (unsigned)request->si_value.sival_int;
    if (request->si_code != SI_QUEUE || index >= MAX_SNAPSHOTS) {
        return;
    }
    int saved_errno = errno;
    stack_snapshot *snapshot = &agent.shared->snapshots[index];
    snapshot->registers = ((ucontext_t *)interrupted)->uc_mcontext;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const void *top = (const void *)cpu_stack_pointer(&snapshot->registers);
    // The kernel stops at the end of the stack, where memcpy would fault.
    snapshot->size = (int32_t)pwrite(agent.memory, top, SNAPSHOT_BYTES,
                                     (char *)snapshot->stack - (char *)agent.shared);
    snapshot->tid = gettid();
    errno = saved_errno;
}

void snapshots_offer(void) {
    struct sigaction action = {.sa_sigaction = take_snapshot, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SNAPSHOT_SIGNAL, &action, NULL);
}
