// cpu.h on x86-64. An instruction that could fault has no copy, and is stepped in its own place.
#pragma once

#define CPU_NAME "x86-64"

typedef uint8_t cpu_word;

enum {
    CPU_ELF_MACHINE = EM_X86_64,
    CPU_TRAP = 0xCC, // int3
    CPU_NEEDS_DECODER = true,
    CPU_PLT_HEADER_SIZE = 16,
    X86_STEP_FLAG = 1 << 8,
};

static inline bool cpu_displace(uint8_t *copy, const uint8_t *instruction, unsigned length,
                                unsigned relative_at) {
    static const uint8_t jump_through_next_word[] = {0xFF, 0x25, 0, 0, 0, 0};
    const uint8_t *next = instruction + length;
    if (length == 0 || length + sizeof jump_through_next_word + sizeof next > CPU_COPY_SIZE) {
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

// A jump reaches everywhere, so only a copy of someone else's trap has one.
static inline const uint8_t *cpu_copy_exit(const uint8_t *trap) {
    return trap + 1;
}

static inline uintptr_t cpu_trap_address(const siginfo_t *info, const mcontext_t *thread) {
    return info->si_code == SI_KERNEL ? cpu_program_counter(thread) - 1 : 0;
}

static inline void cpu_resume_at(mcontext_t *thread, const uint8_t *address) {
    thread->gregs[REG_RIP] = (greg_t)address;
}

static inline bool cpu_set_stepping(mcontext_t *thread, bool on) {
    thread->gregs[REG_EFL] = (thread->gregs[REG_EFL] & ~X86_STEP_FLAG) | (on ? X86_STEP_FLAG : 0);
    return true;
}

static inline bool cpu_is_stepping(const mcontext_t *thread) {
    return (thread->gregs[REG_EFL] & X86_STEP_FLAG) != 0;
}

static inline uintptr_t cpu_first_argument(const mcontext_t *thread) {
    return (uintptr_t)thread->gregs[REG_RDI];
}

// NOLINTBEGIN(performance-no-int-to-ptr): registers are numbers
static inline cpu_call cpu_current_call(const mcontext_t *thread) {
    return (cpu_call){cpu_stack_pointer(thread), *(const uintptr_t *)cpu_stack_pointer(thread)};
}

// It has returned once the stack has shrunk past its return address, or has grown again over it.
static inline bool cpu_is_inside(const mcontext_t *thread, cpu_call earlier) {
    return earlier.stack >= cpu_stack_pointer(thread) &&
           *(const uintptr_t *)earlier.stack == earlier.return_address;
}
// NOLINTEND(performance-no-int-to-ptr)

static inline bool cpu_copy_would_fault(const mcontext_t *, uint32_t) {
    return false;
}

static inline bool cpu_is_signal_return(const void *code) {
    static const uint8_t rt_sigreturn[] = {0x48, 0xC7, 0xC0, 15, 0, 0, 0, 0x0F, 0x05};
    return memcmp(code, rt_sigreturn, sizeof rt_sigreturn) == 0;
}

static inline uintptr_t cpu_stack_pointer(const mcontext_t *thread) {
    return (uintptr_t)thread->gregs[REG_RSP];
}

static inline uintptr_t cpu_program_counter(const mcontext_t *thread) {
    return (uintptr_t)thread->gregs[REG_RIP];
}

static inline unsigned cpu_dwarf_registers(const mcontext_t *thread,
                                           uint64_t registers[CPU_MAX_REGISTERS]) {
    static const int order[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
    unsigned count = sizeof order / sizeof *order;
    for (unsigned i = 0; i < count; i++) {
        registers[i] = (uint64_t)thread->gregs[order[i]];
    }
    return count;
}
