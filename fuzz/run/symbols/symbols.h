// The functions of a libjvm.so, by name, and the pause table that names them by offset.
// After symbols_open, any thread may call anything but symbols_free.
#pragma once

#include "fuzz/run/trace/pause_table.h"

#include <glib.h>

typedef struct vm_symbols vm_symbols;

typedef enum {
    FUNCTION_PAUSABLE,
    FUNCTION_WATCHABLE, // a pause there would mislead, but its hits may be recorded
    FUNCTION_UNTOUCHABLE,
} function_safety;

// All overloads, template instances and clones of one name. It lives as long as its vm_symbols.
typedef struct {
    char *name; // qualified, with no parameters, template arguments or spaces
    function_safety safety;
    GArray *sites; // of pause_site
} vm_function;

// Never fails: what cannot be read has no functions, and a reason.
vm_symbols *symbols_open(const char *libjvm_path);

// What the names of an agent's functions begin with.
#define AGENT_PREFIX "agent:"

// Makes every function of this library a candidate, and each of its calls into another library.
// Call it at most MAX_AGENTS times, before anything else.
void symbols_add_agent(vm_symbols *symbols, const char *path);

void symbols_free(vm_symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vm_symbols, symbols_free)

// NULL, or what follows "no pauses, because ".
const char *symbols_why_no_pauses(const vm_symbols *symbols);

// The functions worth watching, sorted by name. None is untouchable. An index here is an index
// into a pause table's `seen`.
unsigned symbols_candidate_count(const vm_symbols *symbols);

// What releases the VM's mutexes; NULL if it has no symbol.
const vm_function *symbols_unlock_function(const vm_symbols *symbols);
const vm_function *symbols_candidate(const vm_symbols *symbols, unsigned index);

// Any function, candidate or not; NULL if this build lacks it.
const vm_function *symbols_find(vm_symbols *symbols, const char *name);

// Where the function is defined, from the root of the sources if that can be told. NULL without
// debug information; free it.
char *symbols_source_of(vm_symbols *symbols, const char *name, int *line);

// Writes the part of a table that depends only on the libjvm.so. Call it once for each table.
void symbols_prepare_table(const vm_symbols *symbols, pause_table *table);

// Writes a trial's part and clears its results. Rule i is pauses[i]. A rule whose function is
// missing or not pausable is never hit; the result has bit i set for each of those.
uint64_t symbols_fill_table(vm_symbols *symbols, pause_table *table, const plan_pause *pauses,
                            unsigned count, uint64_t seed, uint32_t watch);
