#include "fuzz/run/jvm/process.h"

#include "fuzz/run/jvm/agents.h"
#include "fuzz/run/jvm/cleanup.h"
#include "fuzz/run/jvm/cores.h"
#include "fuzz/run/jvm/threads.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_OUTPUT = 256 * 1024,
    MAX_CRASH_REPORT = 4 * 1024 * 1024,
};

typedef struct {
    pid_t parent;
    const jvm_process *jvm;
} child_setup;

static void prepare_child(gpointer data) {
    const child_setup *setup = data;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != setup->parent) {
        _exit(EXIT_FAILURE);
    }
    if (setup->jvm->core >= 0) {
        cpu_set_t cores = {};
        CPU_SET(setup->jvm->core, &cores);
        sched_setaffinity(0, sizeof cores, &cores);
    }
    // A group of its own keeps the terminal's Ctrl-C from it. A session would escape `nice` too.
    setpgid(0, 0);
    cleanup_watch_jvm(getpid());
    // For a debugger, where Yama would allow only its ancestors.
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    struct rlimit core;
    getrlimit(RLIMIT_CORE, &core);
    core.rlim_cur = 0;
    setrlimit(RLIMIT_CORE, &core);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    (void)signal(SIGQUIT, SIG_DFL);
}

// Returns the memory's descriptor, which is of no use unless `shared` is set.
static int open_channel(jvm_process *self, const plan *first, const launch_extras *extras,
                        GError **error) {
    int descriptor = memfd_create("jvmti-fuzz channel", MFD_CLOEXEC);
    void *memory =
        descriptor >= 0 && self->output >= 0 && ftruncate(descriptor, sizeof(channel)) == 0
            ? mmap(NULL, sizeof(channel), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
            : MAP_FAILED;
    if (memory == MAP_FAILED) {
        fail_fault(error, "cannot make a channel to a JVM: %s", g_strerror(errno));
        return descriptor;
    }
    self->shared = memory;
    self->shared->plan = *first;
    agents_announce(extras->agents, self->shared);
    trace_restart(&self->shared->trace);
    return descriptor;
}

int process_open_output(void) {
    int output = memfd_create("jvmti-fuzz output", MFD_CLOEXEC);
    fcntl(output, F_SETFL, O_APPEND);
    return output;
}

static bool spawn(jvm_process *self, GStrv command, const launch_extras *extras, const char *folder,
                  const int childs_ends[2], GError **error) {
    static const int numbers[] = {CHANNEL_MEMORY_FD, CHANNEL_SOCKET_FD};
    g_auto(GStrv) environment = launch_environment(extras);
    return g_spawn_async_with_pipes_and_fds(
        folder, (const char *const *)command, (const char *const *)environment,
        G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, &(child_setup){getpid(), self}, -1, self->output,
        self->output, childs_ends, numbers, G_N_ELEMENTS(numbers), &self->pid, NULL, NULL, NULL,
        error);
}

jvm_process *process_start(const jdk *target, const plan *first, const launch_extras *extras,
                           const char *folder, GError **error) {
    static atomic_uint serial;
    jvm_process *self = g_new0(jvm_process, 1);
    self->error_file = g_strdup_printf("%s/hs_err_%u.log", cleanup_folder(), serial++);
    cpu_set_t allowed;
    bool is_confined = first->jvm.cores == 1 && sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    // The kernel has put this thread where there is room, whatever else the machine runs.
    self->core = is_confined ? cores_take(&allowed, MAX(sched_getcpu(), 0)) : -1;
    int sockets[2] = {-1, -1};
    bool is_connected = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0;
    self->socket = sockets[0];
    self->output = is_connected ? process_open_output() : -1;
    int childs_ends[2] = {open_channel(self, first, extras, error), sockets[1]};
    g_auto(GStrv) command = launch_command(target, &first->jvm, extras, self->error_file);
    bool started = self->shared != NULL && spawn(self, command, extras, folder, childs_ends, error);
    close(childs_ends[0]);
    close(childs_ends[1]);
    if (!started) {
        self->ended = true;
        g_clear_pointer(&self, process_free);
    }
    return self;
}

static void send_descriptor(int socket, int descriptor) {
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof descriptor)] = {};
    struct msghdr message = {.msg_iov = &(struct iovec){"", 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof descriptor), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
    sendmsg(socket, &message, MSG_NOSIGNAL);
}

jvm_process *process_admit(pid_t pid, int socket, const plan *first, const launch_extras *extras,
                           const char *folder, int output, GError **error) {
    jvm_process *self = g_new(jvm_process, 1);
    *self = (jvm_process){.pid = pid,
                          .in_program = true,
                          .core = -1,
                          .ended = socket < 0,
                          .socket = socket,
                          .output = fcntl(output, F_DUPFD_CLOEXEC, 0),
                          .error_file = g_strdup_printf("%s/%d.log", folder, pid)};
    int memory = open_channel(self, first, extras, error);
    if (self->shared == NULL) {
        self->ended = true;
        g_clear_pointer(&self, process_free);
    } else if (socket >= 0) {
        cleanup_watch_jvm(pid);
        send_descriptor(socket, memory);
    }
    close(memory);
    return self;
}

// Until it is reaped, its id names it and its group and no other.
static void reap(jvm_process *self) {
    if (self->in_program) {
        cleanup_sweep_jvm(self->pid);
        self->ended = true;
        return;
    }
    siginfo_t end = {0};
    TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)self->pid, &end, WEXITED | WNOWAIT));
    kill(-self->pid, SIGKILL);
    cleanup_sweep_jvm(self->pid);
    TEMP_FAILURE_RETRY(waitpid(self->pid, NULL, 0));
    self->exit_status = end.si_code == CLD_EXITED ? end.si_status : -end.si_status;
    self->ended = true;
}

void process_free(jvm_process *self) {
    if (!self->ended) {
        if (!self->in_program) {
            process_signal(self, SIGKILL);
        }
        reap(self);
    }
    if (self->core >= 0) {
        cores_give_back(self->core);
    }
    if (self->shared != NULL) {
        munmap(self->shared, sizeof(channel));
    }
    close(self->socket);
    close(self->output);
    unlink(self->error_file);
    g_free(self->error_file);
    g_free(self);
}

void process_give_turn(jvm_process *self) {
    send(self->socket, "", 1, MSG_NOSIGNAL);
}

static bool has_exited(const jvm_process *self) {
    siginfo_t end = {0};
    return !self->in_program &&
           waitid(P_PID, (id_t)self->pid, &end, WEXITED | WNOWAIT | WNOHANG) == 0 &&
           end.si_pid != 0 && end.si_code != CLD_TRAPPED;
}

jvm_news process_listen(jvm_process *self) {
    if (self->ended) {
        return HEARD_END;
    }
    struct pollfd waiting = {.fd = self->socket, .events = POLLIN};
    char byte = 0;
    if (TEMP_FAILURE_RETRY(poll(&waiting, 1, BEAT_MILLISECONDS)) == 0) {
        // A child of the JVM may keep the socket open.
        if (!has_exited(self)) {
            return HEARD_NOTHING;
        }
    } else if (TEMP_FAILURE_RETRY(read(self->socket, &byte, 1)) == 1) {
        return HEARD_TURN;
    }
    reap(self);
    return HEARD_END;
}

void process_signal(const jvm_process *self, int signal_number) {
    if (!self->ended) {
        kill(self->pid, signal_number);
    }
}

bool process_is_stopped(const jvm_process *self) {
    return g_ascii_tolower(threads_state(self->pid, self->pid)) == 't';
}

off_t process_output_size(const jvm_process *self) {
    struct stat status = {0};
    fstat(self->output, &status);
    return status.st_size;
}

static char *read_output(const jvm_process *self, off_t start, off_t end) {
    g_autofree char *bytes = g_malloc((size_t)(end - start) + 1);
    ssize_t length = pread(self->output, bytes, (size_t)(end - start), start);
    return g_utf8_make_valid(bytes, MAX(length, 0));
}

// A JVM that prints without end must not fill the memory.
void process_trim_output(const jvm_process *self, off_t offset) {
    if (offset > MAX_OUTPUT) {
        fallocate(self->output, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, offset - MAX_OUTPUT);
    }
}

bool process_is_crashing(jvm_process *self) {
    static const char *const headers[] = {"# A fatal error has been detected",
                                          "# There is insufficient memory"};
    off_t size = process_output_size(self);
    // The command's output is that of all its processes.
    if (self->in_program && !self->is_crashing) {
        self->is_crashing = access(self->error_file, F_OK) == 0;
        self->output_seen = size;
    }
    if (self->is_crashing || size == self->output_seen) {
        return self->is_crashing;
    }
    off_t start =
        MAX(self->output_seen - (off_t)strlen(headers[0]), MAX(size - MAX_CRASH_REPORT, 0));
    g_autofree char *news = g_malloc((size_t)(size - start));
    ssize_t length = pread(self->output, news, (size_t)(size - start), start);
    const char *report = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(headers) && report == NULL; i++) {
        report = memmem(news, (size_t)MAX(length, 0), headers[i], strlen(headers[i]));
    }
    self->is_crashing = report != NULL;
    self->output_seen = report != NULL ? start + (report - news) : size;
    process_trim_output(self, self->output_seen);
    return self->is_crashing;
}

// A JVM that writes its report to a file still prints the header, which is all that is left if the
// disk is full.
char *process_crash_report(jvm_process *self) {
    g_autofree char *text = NULL;
    if (g_file_get_contents(self->error_file, &text, NULL, NULL) &&
        (self->in_program || strstr(text, "Native frames:") != NULL)) {
        return g_steal_pointer(&text);
    }
    return process_is_crashing(self)
               ? read_output(self, self->output_seen,
                             MIN(process_output_size(self), self->output_seen + MAX_CRASH_REPORT))
               : NULL;
}

char *process_output(const jvm_process *self, off_t offset) {
    off_t end = self->is_crashing ? self->output_seen : process_output_size(self);
    return read_output(self, CLAMP(offset, end - MAX_OUTPUT, end), end);
}
