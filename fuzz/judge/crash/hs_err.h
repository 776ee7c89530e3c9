// Reads the facts of one hs_err report, a line at a time. Other output may lie between its lines,
// and anything may stand before each of them.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    char kind;       // V the VM, C native, j interpreted, J compiled, v a stub
    char *library;   // "" where there is none
    uint64_t offset; // in the library
    char *function;  // "" where there is no symbol; "some.Class.method" for Java code
    bool is_native_method;
} hs_err_frame;

typedef struct {
    char *cause_line; // as printed, with the pc and the pid; or NULL
    char *signal;     // "SIGSEGV", or NULL
    char *file;       // base name of the source file that reported an internal error, or NULL
    char *message;    // the assertion, or what could not be allocated; or NULL
    char *version;    // of the JDK, or NULL
    char *vm_release; // "25.472-b08", or NULL
    GArray *frames;   // hs_err_frame: the problematic frame alone, until the stack is read
    GString *excerpt; // the lines that say the most
    uint64_t pid;     // 0 where it is not stated
    bool out_of_memory;
    bool stack_overflow;
    bool sent_from_outside;
    bool has_stack;
    bool has_agent;       // on its command line
    bool is_outside_java; // the thread was in native code or in the VM
    bool is_openj9;
    bool is_javacore;
    // How far the reading has come:
    unsigned lines;
    bool in_stack;

    bool expects_message;
} hs_err;

// Whether the line starts a report, given the one that is being read (or NULL).
bool hs_err_starts(const hs_err *current, const char *line);

// The same for a stack that was pasted without its header.
bool hs_err_starts_stack(const hs_err *current, const char *line);

hs_err *hs_err_new(void);
void hs_err_free(hs_err *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hs_err, hs_err_free)

// Takes a cleaned line, from the first on. False once the report has no more to tell.
bool hs_err_read(hs_err *self, const char *line);

// Takes the frame's strings. `line` is quoted if the frame is among the first.
void hs_err_insert_frame(hs_err *self, unsigned place, hs_err_frame frame, const char *line);

bool hs_err_is_java(const hs_err_frame *frame);

// The innermost Java frame's method if it is native, and otherwise NULL.
const char *hs_err_native_method(const hs_err *self);

// Names the VM frames that have no symbol, as on JDK 8, if `libjvm` is of the release that crashed.
void hs_err_name_frames(hs_err *self, const char *libjvm);
