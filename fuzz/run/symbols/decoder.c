#include "fuzz/run/symbols/decoder.h"

#include "fuzz/run/cpu/cpu.h"

#include <capstone.h>
#include <glib.h>

struct decoder {
    csh capstone;
    cs_insn *instruction;
};

decoder *decoder_new(void) {
    decoder *self = g_new0(decoder, 1);
    if (CPU_NEEDS_DECODER && cs_open(CS_ARCH_X86, CS_MODE_64, &self->capstone) == CS_ERR_OK) {
        cs_option(self->capstone, CS_OPT_DETAIL, CS_OPT_ON);
        self->instruction = cs_malloc(self->capstone);
    }
    return self;
}

void decoder_free(decoder *self) {
    if (self->instruction != NULL) {
        cs_free(self->instruction, 1);
        cs_close(&self->capstone);
    }
    g_free(self);
}

static bool is_in(const decoder *self, unsigned group) {
    return cs_insn_group(self->capstone, self->instruction, group);
}

// Checks the decoder's word for where a distance lies against the bytes.
static bool holds_distance(const cs_insn *instruction, unsigned at, int64_t distance) {
    int32_t found = 0;
    if (at == 0 || at + sizeof found > instruction->size) {
        return false;
    }
    memcpy(&found, instruction->bytes + at, sizeof found);
    return found == distance;
}

// A fault must happen at the function's own address, for hs_err to name it, and a call must leave
// a return address there.
static bool can_run_elsewhere(const decoder *self, bool may_fault, uint8_t *relative_at) {
    const cs_insn *instruction = self->instruction;
    const cs_x86 *x86 = &instruction->detail->x86;
    if (is_in(self, CS_GRP_CALL) || is_in(self, CS_GRP_INT) || instruction->id == X86_INS_UD2 ||
        instruction->id == X86_INS_HLT || instruction->id == X86_INS_DIV ||
        instruction->id == X86_INS_IDIV) {
        return false;
    }
    if (is_in(self, CS_GRP_BRANCH_RELATIVE)) {
        *relative_at = x86->encoding.imm_offset;
        return holds_distance(instruction, *relative_at, x86->operands[0].imm - instruction->size);
    }
    for (unsigned i = 0; i < x86->op_count; i++) {
        const cs_x86_op *operand = &x86->operands[i];
        if (operand->type == X86_OP_MEM && operand->mem.base == X86_REG_RIP) {
            *relative_at = x86->encoding.disp_offset;
            return holds_distance(instruction, *relative_at, operand->mem.disp);
        }
        if (operand->type == X86_OP_MEM) {
            return !may_fault || instruction->id == X86_INS_LEA || instruction->id == X86_INS_NOP;
        }
    }
    return true;
}

void decoder_describe(decoder *self, const uint8_t *code, size_t size, bool may_fault,
                      pause_site *site) {
    uint64_t address = 0;
    uint8_t relative_at = 0;
    bool copied = self->instruction != NULL &&
                  cs_disasm_iter(self->capstone, &code, &size, &address, self->instruction) &&
                  can_run_elsewhere(self, may_fault, &relative_at);
    site->length = copied ? (uint8_t)self->instruction->size : 0;
    site->relative_at = copied ? relative_at : 0;
}
