#include "agents/controller/aborts.h"

#include "agents/controller/agent.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <string.h>

static struct sigaction on_fault;

static Dl_info libjvm;

static bool is_agent(const Dl_info *library, uint32_t index) {
    return strcmp(library->dli_fname, agent.shared->agents[index].library) == 0;
}

// The unwinder passes through the handlers of signals, to the place of the first.
static void note_agent_frames(agent_frames *noted) {
    enum {
        MOST_FRAMES = 128
    };
    void *callers[MOST_FRAMES];
    bool passed_vm = false;
    for (int i = 0, count = backtrace(callers, MOST_FRAMES); i < count; i++) {
        Dl_info library;
        if (dladdr(callers[i], &library) == 0) {
            break;
        }

        passed_vm = !cpu_is_signal_return(callers[i]) &&
                    (passed_vm || library.dli_fbase == libjvm.dli_fbase);
        for (uint32_t j = 0; j < agent.shared->agent_count && noted->count == 0; j++) {
            noted->agent = is_agent(&library, j) ? j : noted->agent;
            noted->is_at_fault = !passed_vm;
        }
        if (is_agent(&library, noted->agent) &&
            noted->count < sizeof noted->offsets / sizeof *noted->offsets) {
            // A return address may lie past its function's end.
            bool is_exact = i > 0 && cpu_is_signal_return(callers[i - 1]);
            noted->offsets[noted->count++] =
                (uint32_t)((char *)callers[i] - (char *)library.dli_fbase - !is_exact);
        }
    }
}

// HotSpot changes its handler as it begins a report, which itself ends in an abort.
static void on_abort(int number, siginfo_t *info, void *context) {
    note_agent_frames(&agent.shared->crashed_in);
    struct sigaction now;
    sigaction(SIGSEGV, NULL, &now);
    if (now.sa_sigaction == on_fault.sa_sigaction && (now.sa_flags & SA_SIGINFO)) {
        now.sa_sigaction(number, info, context);
    }
    (void)raise(number);
}

void aborts_report(const void *in_libjvm) {
    backtrace(&(void *){}, 1); // the first call loads a library
    dladdr(in_libjvm, &libjvm);
    sigaction(SIGSEGV, NULL, &on_fault);
    struct sigaction action = {.sa_sigaction = on_abort,
                               .sa_flags = SA_SIGINFO | SA_RESETHAND | SA_NODEFER};
    sigaction(SIGABRT, &action, NULL);
}
