// Whose a native library is, by its file's name on Linux, macOS or Windows.
#pragma once

typedef enum {
    LIBRARY_SYSTEM, // the C runtime, the loader or the kernel; also code that is in no library
    LIBRARY_VM,
    LIBRARY_JDK,
    LIBRARY_FOREIGN,
} library_owner;

library_owner library_owner_of(const char *file);

bool library_is_loader(const char *file);

// Without what differs between the temporary copies of one library. Free it.
char *library_steady_name(const char *file);
