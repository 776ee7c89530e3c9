// The frames of Java stacks, as exceptions and thread dumps print them.
#pragma once

// "Class.method" if the line is a frame of the user's code, "" for one of the JDK, a test framework
// or a build tool, and otherwise NULL. Free it.
char *java_frame_place(const char *text);

// Whether a name such as "java.lang.Object.wait" is one of those others'.
bool java_is_platform(const char *name);

// "Class.method" for "some.package.Class$1.method". Free it.
char *java_short_name(const char *name);
