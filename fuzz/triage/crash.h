// What an hs_err file says, for findings and for triage alike.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *signature; // "vm-crash/SIGSEGV/top::function/its::caller"; no spaces, under 256 bytes
    char *summary;   // one sentence
    char *library;   // base name of the library that the fault lies in, past libc; or NULL
    bool external;   // a signal from another process, or the host ran out of memory or threads
} crash_report;

// False if `text` holds no hs_err header. It may be cut short or be part of a longer log.
bool crash_parse(const char *text, size_t length, crash_report *report);
void crash_report_clear(crash_report *report);
