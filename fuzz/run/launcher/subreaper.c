#include "fuzz/run/launcher/subreaper.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CANNOT_RUN = 127, // as in a shell
    SIGNALLED = 128,
};

static int exit_status(int wait_status) {
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : SIGNALLED + WTERMSIG(wait_status);
}

// Only libc is called here: after a fork, another thread's lock in GLib would never be released.
static pid_t parent_of(pid_t pid) {
    char text[512];
    (void)snprintf(text, sizeof text, "/proc/%d/stat", pid);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, text, sizeof text - 1);
    if (file >= 0) {
        close(file);
    }
    text[MAX(length, 0)] = '\0';
    const char *name_end = strrchr(text, ')');
    return name_end == NULL ? 0 : (pid_t)strtol(name_end + strlen(") S"), NULL, 10);
}

bool subreaper_guards(const subreaper *self, pid_t pid) {
    while (pid > 1 && pid != self->pid) {
        pid = parent_of(pid);
    }
    return pid == self->pid;
}

// Each orphan becomes the subreaper's child, whose id nobody else can get until it is reaped.
static void end_descendants(void) {
    for (pid_t reaped; (reaped = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        DIR *processes = reaped > 0 ? NULL : opendir("/proc");
        if (processes == NULL) {
            continue;
        }
        for (const struct dirent *entry; (entry = readdir(processes)) != NULL;) {
            pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
            if (pid > 0 && parent_of(pid) == getpid()) {
                kill(pid, SIGKILL);
            }
        }
        closedir(processes);
        usleep(1000);
    }
}

static void become_command(char **command, char **environment, int output) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    (void)signal(SIGPIPE, SIG_DFL);
    (void)signal(SIGXFSZ, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    close(STDIN_FILENO);
    (void)open("/dev/null", O_RDONLY); // takes the lowest free number
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    environ = environment; // so that its PATH is searched
    execvp(command[0], command);
    dprintf(STDERR_FILENO, "cannot run '%s': %s\n", command[0], strerrordesc_np(errno));
    _exit(CANNOT_RUN);
}

static int await_command(pid_t command, int link, int deaths) {
    for (;;) {
        struct pollfd events[] = {{.fd = link, .events = POLLIN}, {.fd = deaths, .events = POLLIN}};
        if (poll(events, G_N_ELEMENTS(events), -1) > 0 && events[0].revents != 0) {
            return SIGNALLED + SIGKILL;
        }
        struct signalfd_siginfo death;
        (void)!read(deaths, &death, sizeof death);
        int status = 0;
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
            if (ended == command) {
                return exit_status(status);
            }
        }
    }
}

// It keeps the cleanup process's pipe open, so the scratch folder is removed only after its last
// user.
static void become_subreaper(char **command, char **environment, int output, int link) {
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    setsid(); // out of reach of a signal to the caller's process group
    prctl(PR_SET_NAME, "jf-subreaper");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    int deaths = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    pid_t child = deaths < 0 ? -1 : fork();
    if (child == 0) {
        become_command(command, environment, output);
    }
    int status = child < 0 ? CANNOT_RUN : await_command(child, link, deaths);
    end_descendants();
    _exit(status);
}

bool subreaper_start(subreaper *self, char **command, char **environment, int output,
                     GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return fail_fault(error, "cannot make a socket: %s", g_strerror(errno));
    }
    *self = (subreaper){.pid = fork(), .link = ends[0]};
    if (self->pid == 0) {
        close(ends[0]);
        become_subreaper(command, environment, output, ends[1]);
    }
    if (self->pid < 0) {
        fail_fault(error, "cannot start a process: %s", g_strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    return self->pid > 0;
}

int subreaper_finish(subreaper *self) {
    shutdown(self->link, SHUT_RDWR); // a later subreaper has a copy of it
    close(self->link);
    int status = 0;
    waitpid(self->pid, &status, 0);
    return exit_status(status);
}
