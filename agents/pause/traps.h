// Traps at function entries. A trap is never forgotten, so a thread that hit one just before its
// removal still finds its way on.
#pragma once

#include "fuzz/run/cpu/cpu.h"
#include "fuzz/run/trace/pause_table.h"

// The handler must not reach __tls_get_addr, which may allocate.
#define SIGNAL_SAFE_THREAD_LOCAL thread_local __attribute__((tls_model("initial-exec")))

// A trap is in the code while any of its first three fields is set.
typedef struct {
    _Atomic uint64_t rules;     // bit i: rule i pauses here
    _Atomic uint32_t candidate; // its index plus one, while it is watched
    _Atomic bool means_crash;   // a hit removes every trap for good
    cpu_word original;          // what the trap replaces
    _Atomic cpu_word *code;
    const uint8_t *copy; // of the first instruction; NULL if it runs in its own place
} trap;

// Runs in the signal handler of the thread that hit the trap, and may clear the trap's fields.
typedef void trap_function(trap *hit, const mcontext_t *thread);

// Finds the code of the library that holds `address`. It changes nothing there.
void traps_locate(const void *address);

// Adds an agent's code, as the library of this number, and keeps it mapped. False if it is not
// loaded, or has been added already. Call it after traps_start.
bool traps_add_library(unsigned number, const char *path);

// Whether the address lies in any of that code.
bool traps_cover(uintptr_t address);

// Makes that code writable and takes SIGTRAP. Returns NULL, or why it could not.
const char *traps_start(uint64_t code_size, trap_function *on_hit);

// The trap for a site, or NULL where there can be none. One thread at a time.
trap *traps_at(const pause_site *site);

// Brings the code into line with the trap's fields. Any thread.
void traps_update(trap *changed);
