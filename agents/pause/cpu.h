// All that pause points know about the processor. Only x86-64 is supported.
#pragma once

#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <ucontext.h>

enum {
    CPU_TRAP = 0xCC,    // int3: one byte, so it can be written under a running thread
    CPU_COPY_SIZE = 32, // the longest instruction, and a jump
};

// Writes into `copy` code that does what the instruction does and then continues after it.
// False if the copy lies too far away for the instruction's relative address.
static inline bool cpu_copy_instruction(uint8_t *copy, const uint8_t *instruction, unsigned length,
                                        unsigned relative_at) {
    static const uint8_t jump_through_next_word[] = {0xFF, 0x25, 0, 0, 0, 0};
    const uint8_t *next = instruction + length;
    if (length + sizeof jump_through_next_word + sizeof next > CPU_COPY_SIZE) {
        return false;
    }
    memcpy(copy, instruction, length);
    memcpy(copy + length, jump_through_next_word, sizeof jump_through_next_word);
    memcpy(copy + length + sizeof jump_through_next_word, (const void *)&next, sizeof next);
    if (relative_at == 0) {
        return true;
    }
    int32_t distance = 0;
    memcpy(&distance, instruction + relative_at, sizeof distance);
    if (__builtin_add_overflow(distance, (intptr_t)instruction - (intptr_t)copy, &distance)) {
        return false;
    }
    memcpy(copy + relative_at, &distance, sizeof distance);
    return true;
}

#ifdef __x86_64__

enum {
    CPU_SUPPORTED = true,
    CPU_STEP_FLAG = 1 << 8,
};

// The address of the trap that raised this SIGTRAP, or 0 if something else did.
static inline uintptr_t cpu_trap_address(const siginfo_t *info, const ucontext_t *context) {
    return info->si_code == SI_KERNEL ? (uintptr_t)context->uc_mcontext.gregs[REG_RIP] - 1 : 0;
}

static inline void cpu_resume_at(ucontext_t *context, const uint8_t *address) {
    context->uc_mcontext.gregs[REG_RIP] = (greg_t)address;
}

static inline uintptr_t cpu_first_argument(const ucontext_t *context) {
    return (uintptr_t)context->uc_mcontext.gregs[REG_RDI];
}

// At a function's entry, where its return address lies.
static inline const uintptr_t *cpu_return_slot(const ucontext_t *context) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (const uintptr_t *)context->uc_mcontext.gregs[REG_RSP];
}

static inline bool cpu_is_stepping(const ucontext_t *context) {
    return (context->uc_mcontext.gregs[REG_EFL] & CPU_STEP_FLAG) != 0;
}

// While it steps, a thread gets a SIGTRAP with TRAP_TRACE after each instruction.
static inline void cpu_toggle_stepping(ucontext_t *context) {
    context->uc_mcontext.gregs[REG_EFL] ^= CPU_STEP_FLAG;
}

#else

enum {
    CPU_SUPPORTED = false,
};

#define cpu_trap_address(info, context) ((void)(context), (uintptr_t)0)
#define cpu_resume_at(context, address) ((void)(context))
#define cpu_first_argument(context) ((void)(context), (uintptr_t)0)
#define cpu_return_slot(context) ((void)(context), (const uintptr_t *)NULL)
#define cpu_is_stepping(context) false
#define cpu_toggle_stepping(context) ((void)(context))

#endif
