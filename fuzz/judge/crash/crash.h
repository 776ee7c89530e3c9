// What an hs_err file says, for findings and for triage alike. hang.h does the same for a hang.
#pragma once

#include "fuzz/judge/crash/hs_err.h"

#include <stddef.h>

typedef struct {
    char *signature; // "vm-crash/SIGSEGV/top::function/its::caller"; no spaces, under 256 bytes
    char *stack;     // the native frames down to the first of Java, one a line
    uint64_t offset; // of the fault in libjvm.so, where no symbol names it; or 0
    char *summary;   // one sentence
    char *library;   // base name of the library that the fault lies in, past libc; or NULL
    bool external;   // a signal from another process, or the host ran out of memory or threads
} crash_report;

// False if `text` holds no hs_err header. It may be cut short or be part of a longer log.
bool crash_parse(const char *text, size_t length, crash_report *report);

// The same, given the path of the libjvm.so that crashed. JDK 8 prints no names for VM frames, so
// that without it all of its crashes in the VM share one signature.
bool crash_parse_with_symbols(const char *text, size_t length, const char *libjvm,
                              crash_report *report);

void crash_describe(const hs_err *facts, crash_report *report);
void crash_report_clear(crash_report *report);
