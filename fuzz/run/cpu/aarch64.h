// cpu.h on aarch64. A process cannot step itself, so every instruction has a copy. That of a
// PC-relative one is other code with the same effect, which needs no spare register.
#pragma once

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CPU_NAME "aarch64"

typedef uint32_t cpu_word;

enum : uint32_t {
    CPU_ELF_MACHINE = EM_AARCH64,
    CPU_TRAP = 0xD4200000, // brk #0
    CPU_NEEDS_DECODER = false,
    CPU_PLT_HEADER_SIZE = 32,

    A64_B = 0x14000000,
    A64_BR = 0xD61F0000,
    A64_LDR_LITERAL = 0x58000000,
    A64_FP = 29,
    A64_LR = 30,
    A64_SP = 31,
    A64_EXIT_WORDS = 3,
};

// A signed field, `width` bits from `at` up.
static inline int64_t a64_field(uint32_t word, unsigned at, unsigned width) {
    return (int64_t)((uint64_t)word << (64 - at - width)) >> (64 - width);
}

static inline uint32_t a64_with_field(uint32_t word, unsigned at, unsigned width, int64_t value) {
    uint32_t mask = ((1U << width) - 1) << at;
    return (word & ~mask) | (((uint32_t)value << at) & mask);
}

// A branch, or beyond its 128 MB a trap with the address behind it.
static inline void a64_write_exit(uint32_t *code, const uint8_t *target) {
    int64_t words = ((intptr_t)target - (intptr_t)code) / 4;
    code[0] = a64_with_field(A64_B, 0, 26, words);
    code[0] = a64_field(code[0], 0, 26) == words ? code[0] : CPU_TRAP;
    memcpy(code + 1, (const void *)&target, sizeof target);
}

// A literal load, an exit, and the literal.
static inline void a64_write_load(uint32_t *code, uint32_t load, const void *literal, size_t size,
                                  const uint8_t *target) {
    code[0] = a64_with_field(load, 5, 19, 1 + A64_EXIT_WORDS);
    a64_write_exit(code + 1, target);
    memcpy(code + 1 + A64_EXIT_WORDS, literal, size);
}

// The branch itself chooses between two exits.
static inline void a64_write_choice(uint32_t *code, uint32_t branch, unsigned width,
                                    const uint8_t *from) {
    code[0] = a64_with_field(branch, 5, width, 1 + A64_EXIT_WORDS);
    a64_write_exit(code + 1, from + 4);
    a64_write_exit(code + 1 + A64_EXIT_WORDS, from + (4 * a64_field(branch, 5, width)));
}

static inline bool cpu_displace(uint8_t *copy, const uint8_t *instruction, unsigned, unsigned) {
    uint32_t *code = (uint32_t *)copy;
    uint32_t word = *(const uint32_t *)instruction;
    const uint8_t *next = instruction + 4;
    const uint32_t load_return_address = A64_LDR_LITERAL | A64_LR;
    if ((word & 0x1F000000) == 0x10000000) { // adr, adrp
        uintptr_t distance = (uintptr_t)a64_field(word, 5, 19) * 4 + (word >> 29 & 3);
        unsigned shift = word >> 31 ? 12 : 0;
        uintptr_t address = (((uintptr_t)instruction >> shift) + distance) << shift;
        a64_write_load(code, A64_LDR_LITERAL | (word & 31), &address, sizeof address, next);
    } else if ((word & 0x3B000000) == 0x18000000) { // a literal load; the literal is constant
        static const uint8_t sizes[2][4] = {{4, 8, 4, 0}, {4, 8, 16, 0}};
        a64_write_load(code, word, instruction + (4 * a64_field(word, 5, 19)),
                       sizes[word >> 26 & 1][word >> 30], next);
    } else if ((word & 0xFC000000) == A64_B) {
        a64_write_exit(code, instruction + (4 * a64_field(word, 0, 26)));
    } else if ((word & 0xFC000000) == 0x94000000) { // bl
        a64_write_load(code, load_return_address, (const void *)&next, sizeof next,
                       instruction + (4 * a64_field(word, 0, 26)));
    } else if ((word & 0xFFFFFC1F) == 0xD63F0000 && (word >> 5 & 31) != A64_LR) { // blr
        a64_write_load(code, load_return_address, (const void *)&next, sizeof next, next);
        code[1] = A64_BR | (word & (31 << 5));
    } else if ((word & 0xFF000000) == 0x54000000 || (word & 0x7E000000) == 0x34000000) {
        a64_write_choice(code, word, 19, instruction); // b.cond, cbz, cbnz
    } else if ((word & 0x7E000000) == 0x36000000) {
        a64_write_choice(code, word, 14, instruction); // tbz, tbnz
    } else if (word >> 16 == 0 || word >> 24 == 0xD4 || (word & 0xFEFF0000) == 0xD63F0000) {
        return false; // udf, an exception or another call: each shows where it ran
    } else {
        code[0] = word;
        a64_write_exit(code + 1, next);
    }
    return true;
}

static inline const uint8_t *cpu_copy_exit(const uint8_t *trap) {
    const uint8_t *target = NULL;
    memcpy((void *)&target, trap + 4, sizeof target);
    return target;
}

static inline uintptr_t cpu_trap_address(const siginfo_t *info, const mcontext_t *thread) {
    return info->si_code == TRAP_BRKPT ? thread->pc : 0;
}

static inline void cpu_resume_at(mcontext_t *thread, const uint8_t *address) {
    thread->pc = (uintptr_t)address;
}

static inline bool cpu_set_stepping(mcontext_t *, bool) {
    return false;
}

static inline bool cpu_is_stepping(const mcontext_t *) {
    return false;
}

static inline uintptr_t cpu_first_argument(const mcontext_t *thread) {
    return thread->regs[0];
}

static inline uintptr_t a64_without_signature(uintptr_t return_address) {
    return return_address & ((UINT64_C(1) << 48) - 1);
}

static inline cpu_call cpu_current_call(const mcontext_t *thread) {
    return (cpu_call){thread->sp, a64_without_signature(thread->regs[A64_LR])};
}

// A function that makes calls keeps its return address in a frame record, the last one below the
// stack that it was entered with.
static inline bool cpu_is_inside(const mcontext_t *thread, cpu_call earlier) {
    uintptr_t found = thread->sp == earlier.stack ? thread->regs[A64_LR] : 0;
    uintptr_t lowest = thread->sp;
    for (uintptr_t frame = thread->regs[A64_FP]; frame >= lowest && frame < earlier.stack;) {
        const uintptr_t *record = (const uintptr_t *)frame; // NOLINT(performance-no-int-to-ptr)
        lowest = frame + 16;
        frame = record[0];
        found = record[1];
    }
    return a64_without_signature(found) == earlier.return_address;
}

// A bad argument is far from any good address, so the base register tells. The kernel reads the
// set of signals, unless that is NULL, before it refuses the call.
static inline bool cpu_copy_would_fault(const mcontext_t *thread, uint32_t word) {
    unsigned base = word >> 5 & 31;
    bool is_access = (word & 0x0A000000) == 0x08000000 && (word & 0x3B000000) != 0x18000000;
    return is_access && base != A64_SP &&
           (thread->regs[base] < 8 ||
            (syscall(SYS_rt_sigprocmask, -1, thread->regs[base] & ~UINT64_C(7), NULL, 8) != 0 &&
             errno == EFAULT));
}

static inline bool cpu_is_signal_return(const void *code) {
    static const uint32_t rt_sigreturn[] = {0xD2801168, 0xD4000001};
    return memcmp(code, rt_sigreturn, sizeof rt_sigreturn) == 0;
}

static inline uintptr_t cpu_stack_pointer(const mcontext_t *thread) {
    return thread->sp;
}

static inline uintptr_t cpu_program_counter(const mcontext_t *thread) {
    return thread->pc;
}

static inline unsigned cpu_dwarf_registers(const mcontext_t *thread,
                                           uint64_t registers[CPU_MAX_REGISTERS]) {
    memcpy(registers, thread->regs, sizeof thread->regs);
    registers[A64_SP] = thread->sp;
    return A64_SP + 1;
}
