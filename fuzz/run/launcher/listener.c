#include "fuzz/run/launcher/listener.h"

#include "agents/launcher/protocol.h"

#include <errno.h>
#include <unistd.h>

int listener_open(int directory, const char *folder, GError **error) {
    int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    struct sockaddr_un address = launcher_socket_address(directory);
    if (listener >= 0 && bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
        listen(listener, SOMAXCONN) == 0) {
        return listener;
    }
    fail_usage(error, "cannot make a socket in '%s': %s; set TMPDIR to a local folder", folder,
               g_strerror(errno));
    if (listener >= 0) {
        close(listener);
    }
    return -1;
}

calling_jvm listener_accept(int listener) {
    enum {
        PATIENCE_S = 30
    };
    calling_jvm caller = {.socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC)};
    if (caller.socket < 0) {
        return caller;
    }
    struct ucred peer = {0};
    getsockopt(caller.socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    caller.pid = peer.pid;
    setsockopt(caller.socket, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = PATIENCE_S},
               sizeof(struct timeval));
    if (recv(caller.socket, caller.libjvm, PATH_MAX, 0) <= 0) {
        close(caller.socket);
        caller.socket = -1;
    }
    return caller;
}

// HotSpot knows no escapes there, but joins quoted pieces.
GStrv listener_environment(GStrv environment, const char *const *flags) {
    g_autoptr(GString) options = g_string_new(NULL);
    for (; *flags != NULL; flags++) {
        g_autoptr(GString) flag = g_string_new(*flags);
        g_string_replace(flag, "\"", "\"'\"'\"", 0);
        g_string_append_printf(options, "\"%s\" ", flag->str);
    }
    const char *users = g_environ_getenv(environment, "JAVA_TOOL_OPTIONS");
    g_string_append(options, users == NULL ? "" : users);
    return g_environ_setenv(environment, "JAVA_TOOL_OPTIONS", g_strchomp(options->str), true);
}

GStrv listener_choose_jdk(GStrv environment, const char *home) {
    if (home == NULL) {
        return environment;
    }
    g_autofree char *path = g_strconcat(home, "/bin:", g_getenv("PATH"), NULL);
    return g_environ_setenv(g_environ_setenv(environment, "PATH", path, true), "JAVA_HOME", home,
                            true);
}

bool listener_check_command(char *const *command, GError **error) {
    g_autofree char *program = g_find_program_in_path(command[0]);
    return program != NULL ||
           fail_usage(error, "cannot run '%s': no such executable file; give its path", command[0]);
}
