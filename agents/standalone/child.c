#include "agents/standalone/child.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void require(bool succeeded, const char *what) {
    if (!succeeded) {
        perror(what);
        _exit(SET_UP_FAILED);
    }
}

static _Noreturn void become_jvm(char **command, int memory, int socket) {
    enum {
        CLEAR_OF_THE_CHANNEL = 10
    };
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int output = open(CHILD_OUTPUT_FILE, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    require(output >= 0, CHILD_OUTPUT_FILE);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    memory = fcntl(memory, F_DUPFD_CLOEXEC, CLEAR_OF_THE_CHANNEL);
    socket = fcntl(socket, F_DUPFD_CLOEXEC, CLEAR_OF_THE_CHANNEL);
    require(memory >= 0 && socket >= 0, "the channel");
    dup2(memory, CHANNEL_MEMORY_FD);
    dup2(socket, CHANNEL_SOCKET_FD);
    execv(command[0], command);
    perror(command[0]);
    _exit(SET_UP_FAILED);
}

child child_start(char **command, const plan *wanted) {
    int memory = memfd_create("channel", MFD_CLOEXEC);
    require(memory >= 0 && ftruncate(memory, sizeof(channel)) == 0, "shared memory");
    channel *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    require(shared != MAP_FAILED, "mmap");
    shared->plan = *wanted;
    trace_restart(&shared->trace);
    int sockets[2];
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0, "socketpair");
    pid_t pid = fork();
    require(pid >= 0, "fork");
    if (pid == 0) {
        become_jvm(command, memory, sockets[1]);
    }
    close(memory);
    close(sockets[1]);
    return (child){.shared = shared, .pid = pid, .socket = sockets[0]};
}

static void reap(child *self) {
    // A JVM that is killed leaves its attach socket behind.
    char attach_socket[64];
    (void)snprintf(attach_socket, sizeof attach_socket, "/tmp/.java_pid%d", self->pid);
    siginfo_t end = {0};
    waitid(P_PID, (id_t)self->pid, &end, WEXITED | WNOWAIT);
    unlink(attach_socket);
    waitpid(self->pid, NULL, 0);
    self->exit_status = end.si_code == CLD_EXITED ? end.si_status : -end.si_status;
    self->ended = true;
}

bool child_listen(child *self) {
    struct pollfd waiting = {.fd = self->socket, .events = POLLIN};
    char byte = 0;
    if (!self->ended && poll(&waiting, 1, CHILD_BEAT_MILLISECONDS) <= 0) {
        return false;
    }
    if (!self->ended && read(self->socket, &byte, 1) != 1) {
        reap(self);
    }
    return true;
}

void child_dispose(child *self) {
    if (!self->ended) {
        kill(self->pid, SIGKILL);
        reap(self);
    }
    munmap(self->shared, sizeof *self->shared);
    close(self->socket);
}
