// Pause points inside a JVM: holds threads at the entries of libjvm.so's functions, and records
// which functions ran. One thread at a time calls the first five; any thread calls the rest.
#pragma once

#include "fuzz/run/trace/call_log.h"
#include "fuzz/run/trace/pause_table.h"

// Call once. `in_libjvm` is libjvm's base or any other address in it, such as `(*vm)->GetEnv`.
// The JVM stays untouched until a table asks for something. No thread that runs VM code may block
// SIGTRAP, and the library that holds this code must never be unloaded.
void pause_init(pause_table *table, const void *in_libjvm);

// Where the calls go of a trial that logs them.
void pause_log_calls(call_log *log);

// Sets the traps that the table asks for. Returns NULL, or why there will be no pauses.
const char *pause_arm(void);

// Above WATCH_ONCE, counts every candidate's hits afresh, keeping what was seen: those during
// set-up then do not hide later ones near an operation.
void pause_rewatch(void);

// Removes the traps and releases the threads that are held.
void pause_disarm(void);

// For a place that needs no trap: holds the calling thread as these of the table's rules say.
void pause_at_rules(uint64_t rules);

// `notice` then runs in each thread that is about to be held, as a rule in a signal handler.
void pause_before_holding(void (*notice)(void));

// Gives the calling thread the controller's role, or takes it back.
void pause_set_controller(bool is_controller);

// Notes that the calling thread runs workers.
void pause_set_worker(void);

// Whether a thread that is no controller is being held.
bool pause_holds_target(void);

// Around each operation of a controller.
void pause_operation_begins(void);
void pause_operation_ends(void);
