// How a JVM that the user's command starts gets its pause table. The agent's option is a folder
// that holds a socket. Each message is a string with its final zero:
//   agent:  the path of its libjvm.so
//   driver: the name of a file in the folder that holds the table for that library
//   agent:  why there will be no pauses, or ""
#pragma once

#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

// Through the open folder, because its path may be too long for a socket's address.
static inline struct sockaddr_un amplify_socket_address(int folder) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/socket", folder);
    return address;
}
