// All that the driver and the agents know about the processor. Each has one file, which defines
// the functions below, and:
//   CPU_NAME, CPU_ELF_MACHINE
//   cpu_word             as much of an instruction as a trap replaces, in one store
//   CPU_TRAP             that trap
//   CPU_NEEDS_DECODER    whether a site needs its `length` and `relative_at`
//   CPU_PLT_HEADER_SIZE  of the loader's stub in .plt
#pragma once

#include <elf.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <ucontext.h>

enum {
    CPU_COPY_SIZE = 32,
    CPU_MAX_REGISTERS = 32,
};

// A call, as it is at the function's entry.
typedef struct {
    uintptr_t stack;
    uintptr_t return_address;
} cpu_call;

// Writes into `copy` code that does what the instruction does, and goes on where that would. False
// if it must run in its own place.
static inline bool cpu_displace(uint8_t *copy, const uint8_t *instruction, unsigned length,
                                unsigned relative_at);

// Where a trap in such a copy leads.
static inline const uint8_t *cpu_copy_exit(const uint8_t *trap);

// The address of the trap that raised this SIGTRAP, or 0 if something else did.
static inline uintptr_t cpu_trap_address(const siginfo_t *info, const mcontext_t *thread);

static inline void cpu_resume_at(mcontext_t *thread, const uint8_t *address);

// While it steps, a thread gets a SIGTRAP with TRAP_TRACE after each instruction. False where a
// process cannot do that to itself.
static inline bool cpu_set_stepping(mcontext_t *thread, bool on);
static inline bool cpu_is_stepping(const mcontext_t *thread);

// These two only at a function's entry.
static inline uintptr_t cpu_first_argument(const mcontext_t *thread);
static inline cpu_call cpu_current_call(const mcontext_t *thread);

// Whether a thread at a function's entry is still inside an earlier call, or has taken it over by a
// tail call.
static inline bool cpu_is_inside(const mcontext_t *thread, cpu_call earlier);

// Whether a copy of the instruction that begins with this word would fault.
static inline bool cpu_copy_would_fault(const mcontext_t *thread, uint32_t word);

// Whether a signal's handler returns to this code.
static inline bool cpu_is_signal_return(const void *code);

static inline uintptr_t cpu_stack_pointer(const mcontext_t *thread);
static inline uintptr_t cpu_program_counter(const mcontext_t *thread);

// The registers in the order of their DWARF numbers. Returns how many there are.
static inline unsigned cpu_dwarf_registers(const mcontext_t *thread,
                                           uint64_t registers[CPU_MAX_REGISTERS]);

#if defined(__x86_64__)
#include "fuzz/run/cpu/x86_64.h"
#elif defined(__aarch64__)
#include "fuzz/run/cpu/aarch64.h"
#else
#error "jvmti-fuzz runs on x86-64 and aarch64"
#endif
