// What forms_test knows of x86-64.
#pragma once

enum {
    ARITHMETIC_FLAGS = 0x8D5
};

#define INVALID_BYTE "0x06"
#define CAPSTONE_MACHINE CS_ARCH_X86, CS_MODE_64

typedef struct {
    greg_t general[REG_RIP + 1];
    greg_t flags;
    uint8_t vectors[16][16];
} registers;

static const uint8_t other_forms[][8] = {
    {0xE8, 0, 0, 0, 0},          // call, as for profiling
    {0xFF, 0x15, 0, 0, 0, 0},    // call *x(%rip)
    {0xFF, 0xD0},                // call *%rax
    {0x74, 0},                   // je, short
    {0x0F, 0x85, 0, 0, 0, 0},    // jne, near
    {0x0F, 0x0B},                // ud2
    {0x48, 0xF7, 0xF1},          // div %rcx
    {0x64, 0x48, 0x8B, 0x00},    // mov %fs:(%rax), %rax
    {0x0F, 0x1F, 0x44, 0, 0x00}, // a long nop
};

// Register i gets `first + i * stride`.
static inline void set_registers(mcontext_t *thread, uintptr_t first, uintptr_t stride, void *stack,
                                 uint64_t seed) {
    for (unsigned i = 0; i < REG_RSP; i++) {
        thread->gregs[i] = (greg_t)(first + (i * stride));
    }
    thread->gregs[REG_RSP] = (greg_t)stack;
    thread->gregs[REG_EFL] ^=
        (thread->gregs[REG_EFL] ^ (greg_t)random_next(&seed)) & ARITHMETIC_FLAGS;
    for (unsigned i = 0; i < 16 * 4; i++) {
        thread->fpregs->_xmm[i / 4].element[i % 4] = (uint32_t)random_next(&seed);
    }
}

static inline void get_registers(const mcontext_t *thread, const cs_insn *after, registers *found) {
    memcpy(found->general, thread->gregs, sizeof found->general);
    memcpy(found->vectors, thread->fpregs->_xmm, sizeof found->vectors);
    found->flags = thread->gregs[REG_EFL] & ARITHMETIC_FLAGS;
    if (after->id == X86_INS_RDTSC) {
        found->general[REG_RAX] = found->general[REG_RDX] = 0;
    }
}

// Points a relative address at `data`, or a branch this far.
static inline void aim(uint8_t *code, csh capstone, const cs_insn *instruction, const void *data,
                       int32_t distance) {
    const cs_x86_encoding *encoding = &instruction->detail->x86.encoding;
    if (strstr(instruction->op_str, "[rip") != NULL) {
        distance = (int32_t)((intptr_t)data - (intptr_t)(code + instruction->size));
        memcpy(code + encoding->disp_offset, &distance, sizeof distance);
    } else if (cs_insn_group(capstone, instruction, CS_GRP_BRANCH_RELATIVE)) {
        memcpy(code + encoding->imm_offset, &distance, instruction->size - encoding->imm_offset);
    }
}

// An opcode, its prefixes and length, and the kinds of its operands.
static inline char *form_of(const cs_insn *instruction) {
    const cs_x86 *x86 = &instruction->detail->x86;
    GString *form = g_string_new(instruction->mnemonic);
    g_string_append_printf(form, " %u %x %x", instruction->size, x86->opcode[0], x86->prefix[1]);
    for (unsigned i = 0; i < x86->op_count; i++) {
        const cs_x86_op *operand = &x86->operands[i];
        x86_reg base = operand->type == X86_OP_MEM ? operand->mem.base : X86_REG_INVALID;
        g_string_append_printf(form, " %d/%d/%d", operand->type, operand->size,
                               base == X86_REG_RIP || base == X86_REG_RSP ? (int)base : 0);
    }
    return g_string_free(form, false);
}
