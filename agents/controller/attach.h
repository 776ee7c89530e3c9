// Dynamic attach, over this JVM's own attach socket.
#pragma once

enum {
    ATTACH_NO_REPLY = -1000, // the request or its reply went astray; no agent returns this
};

// What the agent's start-up function returned. `library` is an absolute path or a bare name.
int attach_load(const char *library, const char *options);

// Sends the requests that attach_agent has put off until the JVM exits, and awaits no reply.
void attach_at_exit(void);
