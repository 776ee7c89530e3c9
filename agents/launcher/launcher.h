// The part of an agent that JAVA_TOOL_OPTIONS brings into every JVM of the user's command.
#pragma once

// A socket to the driver that listens in the open `folder`. It is -1 if there is none, if this JVM
// only serves a test, or if it has been here before. The JDK's own tools count as serving unless
// `wants_tools`.
int launcher_connect(int folder, const void *in_libjvm, bool wants_tools);

// Sends the text with its final zero.
bool launcher_say(int driver, const char *text);
