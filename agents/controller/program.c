#include "agents/controller/program.h"

#include "agents/controller/capabilities.h"
#include "agents/controller/native_threads.h"
#include "agents/controller/program_threads.h"
#include "agents/controller/record.h"
#include "agents/controller/serve.h"
#include "agents/controller/timing.h"
#include "agents/controller/trial.h"
#include "agents/controller/visits.h"
#include "agents/launcher/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static pthread_t coordinator;

static sem_t attached;

static int receive_descriptor(int driver) {
    char byte = 0;
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
    struct msghdr message = {.msg_iov = &(struct iovec){&byte, 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    int descriptor = -1;
    if (TEMP_FAILURE_RETRY(recvmsg(driver, &message, MSG_CMSG_CLOEXEC)) == 1 &&
        CMSG_FIRSTHDR(&message) != NULL) {
        memcpy(&descriptor, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof descriptor);
    }
    return descriptor;
}

static void *conduct(void *) {
    timing_sharpen();
    JNIEnv *jni = native_thread_attach("coordinator");
    capabilities_take(agent.plan->jvm.capabilities & CAN(SUSPEND));
    trial_start_controllers();
    program_threads_prepare();
    sem_post(&attached);
    serve(jni);
    trial_end_controllers();
    // The driver may have given a turn that will not be taken.
    send(agent.socket, "", 1, MSG_NOSIGNAL);
    (*agent.vm)->DetachCurrentThread(agent.vm);
    return NULL;
}

// The harness's threads are all there before the program begins, so that none looks like its leak.
static void start_coordinator(JNIEnv *jni) {
    native_threads_hide(jni);
    agent.joined_at = clock_now();
    sem_init(&attached, 0, 0);
    coordinator = native_thread_start(conduct, NULL);
    semaphore_take(&attached);
}

// No call works after this event, so the trial must have resumed every thread by then.
static void await_coordinator(void) {
    agent.shared->is_exiting = true;
    actor *self = visit_anonymously();
    if (self != NULL) {
        record_note(self, (record){.code = NOTE_EXITING, .subject = THREAD_NONE});
        visit_end(self);
    }
    shutdown(agent.socket, SHUT_RD);
    if (agent.joined_at != 0) {
        pthread_join(coordinator, NULL);
    }
}

bool program_join(JavaVM *vm, const char *folder) {
    int directory = open(folder, O_PATH | O_CLOEXEC);
    int driver = launcher_connect(directory, (const void *)(*vm)->GetEnv, true);
    int memory = driver < 0 ? -1 : receive_descriptor(driver);
    if (directory >= 0) {
        close(directory);
    }
    if (memory < 0) {
        if (driver >= 0) {
            close(driver);
        }
        return false;
    }
    agent.in_program = true;
    agent.on_vm_init = start_coordinator;
    agent.on_vm_death = await_coordinator;
    channel_open(memory, driver);
    return true;
}
