#include "fuzz/run/jvm/cleanup.h"

#include "fuzz/base/files.h"

#include <errno.h>
#include <fcntl.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    char *folder;
    pid_t pid;
    int pipe; // carries the id of each new JVM, and its negation once it is swept
} cleanup;

static void remove_sockets(pid_t pid) {
    g_autofree char *socket = g_strdup_printf("/tmp/.java_pid%d", pid);
    g_autofree char *unfinished = g_strconcat(socket, ".tmp", NULL);
    unlink(unfinished);
    unlink(socket);
}

// The kernel kills the JVMs when the driver dies; each may still create a file until it is gone.
static void await_death(pid_t pid) {
    enum {
        POLLS = 2000,
        POLL_MICROSECONDS = 1000
    };
    g_autofree char *path = g_strdup_printf("/proc/%d/exe", pid);
    for (int i = 0; i < POLLS && access(path, F_OK) == 0; i++) {
        g_usleep(POLL_MICROSECONDS);
    }
}

static void serve(int pipe) {
    g_autoptr(GHashTable) jvms = g_hash_table_new(NULL, NULL);
    for (pid_t pid = 0; read(pipe, &pid, sizeof pid) == sizeof pid;) {
        if (pid > 0) {
            g_hash_table_add(jvms, GINT_TO_POINTER(pid));
        } else {
            g_hash_table_remove(jvms, GINT_TO_POINTER(-pid));
        }
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, jvms);
    for (gpointer pid = NULL; g_hash_table_iter_next(&iterator, &pid, NULL);) {
        await_death(GPOINTER_TO_INT(pid));
        remove_sockets(GPOINTER_TO_INT(pid));
    }
    remove_tree(cleanup.folder);
}

static void dismiss(void) {
    close(cleanup.pipe);
    waitpid(cleanup.pid, NULL, 0);
}

// The cleanup process makes the folder itself, so that there is no moment at which it is not looked
// after.
static void become_cleanup(int orders, int reply) {
    setsid();
    prctl(PR_SET_NAME, "jf-cleanup");
    for (int signal_number = SIGHUP; signal_number <= SIGTERM; signal_number++) {
        (void)signal(signal_number, SIG_IGN);
    }
    int failure = mkdir(cleanup.folder, S_IRWXU) == 0 ? 0 : errno;
    (void)!write(reply, &failure, sizeof failure);
    dup2(orders, STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    if (failure == 0) {
        serve(STDIN_FILENO);
    }
    _exit(0);
}

bool cleanup_start(GError **error) {
    if (cleanup.folder != NULL) {
        return true;
    }
    g_autofree char *name = g_strdup_printf("jvmti-fuzz-%08x%08x", g_random_int(), g_random_int());
    g_autofree char *parent = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    cleanup.folder = g_build_filename(parent, name, NULL);
    int orders[2];
    int reply[2];
    if (pipe2(orders, O_CLOEXEC) != 0 || pipe2(reply, O_CLOEXEC) != 0 ||
        (cleanup.pid = fork()) < 0) {
        return fail_usage(error, "cannot start a process: %s; raise the limit on tasks (ulimit -u)",
                          g_strerror(errno));
    }
    if (cleanup.pid == 0) {
        become_cleanup(orders[0], reply[1]);
    }
    close(orders[0]);
    close(reply[1]);
    // A child writes to it before it execs, so it must not have a number that a child is given.
    enum {
        ABOVE_INHERITED = 16
    };
    cleanup.pipe = fcntl(orders[1], F_DUPFD_CLOEXEC, ABOVE_INHERITED);
    close(orders[1]);
    (void)atexit(dismiss);
    int failure = EIO;
    (void)!read(reply[0], &failure, sizeof failure);
    close(reply[0]);
    return failure == 0 ||
           fail_usage(
               error,
               "cannot make a temporary folder in '%s': %s; set TMPDIR to one that is writable",
               parent, g_strerror(failure));
}

const char *cleanup_folder(void) {
    return cleanup.folder;
}

void cleanup_watch_jvm(pid_t pid) {
    (void)!write(cleanup.pipe, &pid, sizeof pid);
}

void cleanup_sweep_jvm(pid_t pid) {
    remove_sockets(pid);
    cleanup_watch_jvm(-pid);
}
