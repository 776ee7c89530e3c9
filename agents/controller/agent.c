#include "agents/controller/agent.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

agent_state agent;

[[noreturn]] void agent_fail(const char *format, ...) {
    enum {
        HARNESS_FAULT = 3
    };
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(agent.shared->failure, sizeof agent.shared->failure, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "jvmti-fuzz: %s\n", agent.shared->failure);
    _exit(HARNESS_FAULT);
}

void agent_require(jvmtiError result, const char *what) {
    enum {
        SECONDS_TO_EXIT = 5
    };
    // A signal from outside has begun the JVM's exit, which is no fault of the harness.
    if (result == JVMTI_ERROR_WRONG_PHASE) {
        nanosleep(&(struct timespec){.tv_sec = SECONDS_TO_EXIT}, NULL);
    }
    if (result != JVMTI_ERROR_NONE) {
        agent_fail("%s failed with JVMTI error %d", what, result);
    }
}

void agent_path(const char *name, char path[PATH_MAX]) {
    Dl_info library;
    dladdr(&agent, &library);
    const char *file = strrchr(library.dli_fname, '/') + 1;
    (void)snprintf(path, PATH_MAX, "%.*s%s", (int)(file - library.dli_fname), library.dli_fname,
                   name == NULL ? file : name);
}
