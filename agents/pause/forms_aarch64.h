// What forms_test knows of aarch64.
#pragma once

enum : uint32_t {
    ARITHMETIC_FLAGS = 0xF0000000
};

#define INVALID_BYTE "0"
#define CAPSTONE_MACHINE CS_ARCH_ARM64, CS_MODE_ARM

typedef struct {
    uint64_t general[CPU_MAX_REGISTERS];
    uint64_t pc;
    uint64_t flags;
    uint8_t vectors[32][16];
} registers;

static const uint32_t other_forms[][2] = {
    {0x94000000}, // bl
    {0xD63F0020}, // blr x1
    {0x54000000}, // b.eq
    {0x54000001}, // b.ne
    {0xB5000001}, // cbnz x1
    {0xB6F80001}, // tbz x1, 63
    {0x37000001}, // tbnz w1, 0
    {0x70FFFFE2}, // adr x2, backwards and odd
    {0xF0FFFFE2}, // adrp x2, backwards
    {0x18000003}, // ldr w3, literal
    {0x58000010}, // ldr x16, literal
    {0x98000003}, // ldrsw x3, literal
    {0x1C000003}, // ldr s3, literal
    {0x5C000003}, // ldr d3, literal
    {0x9C000003}, // ldr q3, literal
    {0xD8000000}, // prfm, literal
    {0x00000001}, // udf
};

static inline struct fpsimd_context *vectors_of(const mcontext_t *thread) {
    return (struct fpsimd_context *)thread->__reserved;
}

// Register i gets `first + i * stride`.
static inline void set_registers(mcontext_t *thread, uintptr_t first, uintptr_t stride, void *stack,
                                 uint64_t seed) {
    for (unsigned i = 0; i <= A64_LR; i++) {
        thread->regs[i] = first + (i * stride);
    }
    thread->sp = (uintptr_t)stack;
    thread->pstate ^= (thread->pstate ^ random_next(&seed)) & ARITHMETIC_FLAGS;
    for (unsigned i = 0; i < 32; i++) {
        vectors_of(thread)->vregs[i] = (__uint128_t)random_next(&seed) * seed;
    }
}

static inline void get_registers(const mcontext_t *thread, const cs_insn *, registers *found) {
    cpu_dwarf_registers(thread, found->general);
    memcpy(found->vectors, vectors_of(thread)->vregs, sizeof found->vectors);
    found->pc = thread->pc;
    found->flags = thread->pstate & ARITHMETIC_FLAGS;
}

// Points a literal load at the start of its cell, or a branch this far.
static inline void aim(uint8_t *code, csh, const cs_insn *instruction, const void *,
                       int32_t distance) {
    uint32_t *word = (uint32_t *)code;
    const char *name = instruction->mnemonic;
    if (g_str_equal(name, "b") || g_str_equal(name, "bl")) {
        *word = a64_with_field(*word, 0, 26, distance / 4);
    } else if (g_regex_match_simple("^(b\\.|[ct]bn?z)", name, 0, 0)) {
        *word = a64_with_field(*word, 5, *name == 't' ? 14 : 19, distance / 4);
    } else if (g_regex_match_simple("^(ldr|prfm)", name, 0, 0) &&
               strchr(instruction->op_str, '[') == NULL) {
        *word = a64_with_field(*word, 5, 19, -CELL / 2 / 4);
        memcpy(code - (CELL / 2), "\xF1\xF2\xF3\xF4 and then more", 16);
    }
}

// Its text without the numbers.
static inline char *form_of(const cs_insn *instruction) {
    g_autoptr(GRegex) number = g_regex_new("0x[0-9a-f]+|[0-9]+", 0, 0, NULL);
    g_autofree char *operands = g_regex_replace(number, instruction->op_str, -1, 0, "", 0, NULL);
    return g_strconcat(instruction->mnemonic, " ", operands, NULL);
}
