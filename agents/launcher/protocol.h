// How a JVM that the user's command starts finds the driver. The agent's option is a folder that
// holds a socket. The agent first sends the path of its libjvm.so, with its final zero; a driver
// that does not want this JVM then hangs up. Otherwise:
//   amplify answers with the name of a file in the folder that holds the pause table, and the agent
//     with why there will be no pauses, or "";
//   run answers with the descriptor of a channel, whose socket the connection then is.
#pragma once

#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

// Through the open folder, because its path may be too long for a socket's address.
static inline struct sockaddr_un launcher_socket_address(int folder) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/socket", folder);
    return address;
}
