#include "agents/controller/attach.h"

#include "agents/controller/operations.h"
#include "agents/controller/record.h"
#include "agents/controller/timing.h"
#include "agents/controller/visits.h"
#include "agents/probe/probe.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

// The listener starts some time after the JVM. Until then a stale socket may have its name.
static int connect_to_own_listener(void) {
    enum {
        LISTENER_START = 500 * 1000 * 1000
    };
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, "/tmp/.java_pid%d", getpid());
    patience wait = patience_of(LISTENER_START);
    do {
        int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
        struct ucred peer = {0};
        socklen_t size = sizeof peer;
        if (listener >= 0 && connect(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
            getsockopt(listener, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
            peer.pid == getpid()) {
            return listener;
        }
        close(listener);
    } while (patience_left(&wait));
    return -1;
}

// The first line is the listener's status. The agent's result follows as a bare number on JDK 8,
// and after "return code: " on later releases.
static int parse_attach_reply(const char *reply) {
    static const char label[] = "return code: ";
    // A listener that reports success and no cause owes the start-up call.
    if (strcmp(reply, "0\n") == 0) {
        return JNI_OK;
    }
    const char *labelled = strstr(reply, label);
    const char *number = labelled != NULL ? labelled + strlen(label) : strchr(reply, '\n');
    char *end = NULL;
    long result = number == NULL ? 0 : strtol(number, &end, 10);
    return end == number ? ATTACH_NO_REPLY : (int)result;
}

// The socket on which the reply comes, or -1.
static int send_request(const char *library, const char *options) {
    char text[3 * PATH_MAX];
    int length = snprintf(text, sizeof text, "1%cload%c%s%c%s%c%s", 0, 0, library, 0,
                          library[0] == '/' ? "true" : "false", 0, options) +
                 1;
    int listener = connect_to_own_listener();
    if (listener >= 0 && send(listener, text, (size_t)length, MSG_NOSIGNAL) != length) {
        close(listener);
        return -1;
    }
    return listener;
}

int attach_load(const char *library, const char *options) {
    int listener = send_request(library, options);
    char reply[256] = "";
    if (listener >= 0) {
        size_t room = sizeof reply - 1;
        for (ssize_t count = 1; count > 0 && room > 0; room -= count > 0 ? (size_t)count : 0) {
            count = TEMP_FAILURE_RETRY(read(listener, reply + sizeof reply - 1 - room, room));
        }
    }
    close(listener);
    return parse_attach_reply(reply);
}

static void observe_probe(probe_call call, bool static_entry) {
    actor *self = visit_anonymously();
    if (self != NULL) {
        record_note(self, (record){.code = call == PROBE_ATTACHED ? NOTE_PROBE_STARTED
                                                                  : NOTE_PROBE_UNLOADED,
                                   .subject = THREAD_NONE,
                                   .marks = static_entry ? MARK_YES : 0});
        visit_end(self);
    }
}

// The record's state is the agent's result, and its mark says that the library is still mapped. One
// attach at a time, so that every start-up call and mapping belongs to a known request.
static void attach_probe(actor *self, plan_step step, const char *library, int wanted_result) {
    static atomic_flag attaching = ATOMIC_FLAG_INIT;
    if (!(agent.plan->jvm.flags & bit(FLAG_ATTACH_LISTENER)) ||
        atomic_flag_test_and_set(&attaching)) {
        return;
    }
    char options[64];
    (void)snprintf(options, sizeof options, "%d,%jx", wanted_result,
                   (uintmax_t)(uintptr_t)observe_probe);
    record call = call_step(self, step);
    int result = attach_load(library, options);
    call.agent_result = result;
    agent.probes_attached += result == JNI_OK;
    void *mapped = wanted_result == JNI_OK ? NULL : dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (mapped != NULL) {
        call.marks |= MARK_YES;
        dlclose(mapped);
    }
    call_end(self, &call, result == ATTACH_NO_REPLY ? JVMTI_ERROR_INTERNAL : JVMTI_ERROR_NONE);
    atomic_flag_clear(&attaching);
}

void op_attach(actor *self, plan_step step) {
    char path[PATH_MAX];
    agent_path("libjvmti_fuzz_probe.so", path);
    attach_probe(self, step, path, JNI_OK);
}

// A library of its own, since one that was ever loaded with success rightly stays.
void op_attach_failing(actor *self, plan_step step) {
    char path[PATH_MAX];
    agent_path("libjvmti_fuzz_failing_probe.so", path);
    attach_probe(self, step, path, PROBE_FAILURE);
}

// HotSpot takes an agent as statically linked when the process's global scope has its entry points.
static void link_static_probe(void) {
    char path[PATH_MAX];
    agent_path("libjvmti_fuzz_static_probe.so", path);
    if (dlopen(path, RTLD_NOW | RTLD_GLOBAL) == NULL) {
        agent_fail("%s", dlerror());
    }
}

void op_attach_static(actor *self, plan_step step) {
    static pthread_once_t linked = PTHREAD_ONCE_INIT;
    pthread_once(&linked, link_static_probe);
    // A path names a static agent too, whether or not there is such a file.
    attach_probe(self, step,
                 self->round % 2 == 0 ? "jvmtifuzzprobe" : "/dev/null/libjvmtifuzzprobe.so",
                 JNI_OK);
}

static atomic_bool attaches_at_exit;

// An agent may refuse, and each that does not may start threads and take events for good.
void op_attach_agent(actor *self, plan_step step) {
    enum {
        MOST_IN_A_JVM = 6
    };
    static atomic_uint attaches;
    if (agent.shared->agent_count == 0 || (!(agent.plan->jvm.flags & bit(FLAG_ATTACH_LISTENER)) &&
                                           agent.plan->jvm.load != LOAD_LATE)) {
        return;
    }
    if (step.value == 1) {
        attaches_at_exit = true;
    } else if (attaches < MOST_IN_A_JVM && attaches++ < MOST_IN_A_JVM) {
        record call = call_step(self, step);
        for (uint32_t i = 0; i < agent.shared->agent_count; i++) {
            call.agent_result =
                attach_load(agent.shared->agents[i].library, agent.shared->agents[i].options);
        }
        call_end(self, &call, JVMTI_ERROR_NONE);
    }
}

void attach_at_exit(void) {
    for (uint32_t i = 0; attaches_at_exit && i < agent.shared->agent_count; i++) {
        send_request(agent.shared->agents[i].library, agent.shared->agents[i].options);
    }
}
