// Takes every form of first instruction from the test JDKs, runs it with and without a trap on it,
// and compares all that the processor leaves behind.
#include "agents/pause/pause.h"

#include "fuzz/plan/random.h"
#include "fuzz/symbols/decoder.h"
#include "fuzz/symbols/image.h"
#include "fuzz/symbols/test_jdks.h"

#include <capstone.h>
#include <link.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

enum {
    CELL = 512, // an instruction stands in the middle, so that any short jump stays inside
    ARENA = 4096 * CELL,
    MEMORY_WORDS = 4096,
    STACK_WORDS = 8192,
    STACK_TOP = STACK_WORDS - 64,
    ARITHMETIC_FLAGS = 0x8D5,
};

// Code filled with an invalid opcode: whatever runs there ends in a signal at a known place.
extern uint8_t arena[];
__asm__(".pushsection .text; .balign 4096; arena: .fill 4096 * 512, 1, 0x06; .popsection");

typedef struct {
    int signal_number;
    greg_t registers[REG_RIP + 1];
    greg_t flags;
    struct _libc_xmmreg vectors[16];
    uint64_t stack[32];
    uint64_t memory[MEMORY_WORDS];
} machine_state;

static pause_table table;
static machine_state now;
static alignas(64) uint64_t memory[MEMORY_WORDS];
static uint64_t stack[STACK_WORDS];
static sigjmp_buf stopped;
static GHashTable *forms;
static uint8_t *next_cell = arena;

static void on_signal(int number, siginfo_t *, void *data) {
    mcontext_t *machine = &((ucontext_t *)data)->uc_mcontext;
    if (number == SIGUSR1) {
        memcpy(machine->gregs, now.registers, sizeof now.registers);
        memcpy(machine->fpregs->_xmm, now.vectors, sizeof now.vectors);
        machine->gregs[REG_EFL] = (machine->gregs[REG_EFL] & ~ARITHMETIC_FLAGS) | now.flags;
        return;
    }
    now.signal_number = number;
    memcpy(now.registers, machine->gregs, sizeof now.registers);
    memcpy(now.vectors, machine->fpregs->_xmm, sizeof now.vectors);
    now.flags = machine->gregs[REG_EFL] & ARITHMETIC_FLAGS;
    siglongjmp(stopped, 1);
}

// cmocka sets its own handlers around each test, so these are set inside it.
static void catch_signals(void) {
    static char signal_stack[1 << 17];
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    const int signals[] = {SIGUSR1, SIGILL, SIGSEGV, SIGBUS, SIGFPE};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
        sigaction(signals[i], &action, NULL);
    }
}

// Runs `code` from a state that depends only on the arguments, and leaves the result in `now`.
static void execute(const uint8_t *code, bool valid_pointers) {
    uint64_t seed = (uintptr_t)(code - arena);
    memset(&now, 0, sizeof now);
    for (int i = 0; i < REG_RSP; i++) {
        now.registers[i] = valid_pointers ? (greg_t)&memory[(MEMORY_WORDS / 2) + (8 * i)] : i;
    }
    now.registers[REG_RSP] = (greg_t)&stack[STACK_TOP];
    now.registers[REG_RIP] = (greg_t)code;
    now.flags = (greg_t)(random_next(&seed) & ARITHMETIC_FLAGS);
    for (unsigned i = 0; i < 16 * 4; i++) {
        now.vectors[i / 4].element[i % 4] = (uint32_t)random_next(&seed);
    }
    // Every word is a place to jump or return to, and differs from its neighbours.
    for (unsigned i = 0; i < MEMORY_WORDS; i++) {
        memory[i] = stack[STACK_WORDS - 1 - i] = (uintptr_t)code + 32 + (i % 199);
    }
    if (sigsetjmp(stopped, 1) == 0) {
        (void)raise(SIGUSR1);
    }
    memcpy(now.memory, memory, sizeof now.memory);
    memcpy(now.stack, &stack[STACK_TOP - 15], sizeof now.stack); // with the red zone
}

// Copies the instruction to a cell of its own, and aims its relative address at this program.
static uint8_t *transplant(const cs_insn *instruction, bool is_relative_branch) {
    assert_true(next_cell < arena + ARENA);
    uint8_t *code = memcpy(next_cell + (CELL / 2), instruction->bytes, instruction->size);
    next_cell += CELL;
    const cs_x86_encoding *encoding = &instruction->detail->x86.encoding;
    if (strstr(instruction->op_str, "[rip") != NULL) {
        int32_t distance = (int32_t)((intptr_t)&memory[8] - (intptr_t)(code + instruction->size));
        memcpy(code + encoding->disp_offset, &distance, sizeof distance);
    } else if (is_relative_branch) {
        int32_t distance = 100;
        memcpy(code + encoding->imm_offset, &distance, instruction->size - encoding->imm_offset);
    }
    return code;
}

static void compare(const cs_insn *instruction, bool is_relative_branch, pause_site site) {
    uint8_t *code = transplant(instruction, is_relative_branch);
    site.offset = (uint32_t)((uintptr_t)code - _r_debug.r_map->l_addr);
    table.rule_sites[0] = site;
    for (int valid_pointers = 1; valid_pointers >= 0; valid_pointers--) {
        static machine_state expected;
        execute(code, valid_pointers);
        memcpy(&expected, &now, sizeof now);
        table.counts[0].hits = 0;
        assert_null(pause_arm());
        execute(code, valid_pointers);
        pause_disarm();
        if (instruction->id == X86_INS_RDTSC) {
            expected.registers[REG_RAX] = now.registers[REG_RAX];
            expected.registers[REG_RDX] = now.registers[REG_RDX];
        }
        // NOLINTNEXTLINE(*-memory-comparison,cert-exp42-c,cert-flp37-c): the padding is zeroed
        if (table.counts[0].hits != 1 || memcmp(&expected, &now, sizeof now) != 0) {
            fail_msg("'%s %s' differs under a trap", instruction->mnemonic, instruction->op_str);
        }
    }
}

// An opcode, its prefixes and length, and the kinds of its operands.
static char *form_of(const cs_insn *instruction) {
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

static void check_entries(const uint8_t *code, size_t size, const GArray *offsets) {
    catch_signals();
    csh capstone = 0;
    assert_int_equal(cs_open(CS_ARCH_X86, CS_MODE_64, &capstone), CS_ERR_OK);
    cs_option(capstone, CS_OPT_DETAIL, CS_OPT_ON);
    cs_insn *instruction = cs_malloc(capstone);
    decoder *describer = decoder_new();
    for (unsigned i = 0; i < offsets->len; i++) {
        size_t offset = g_array_index(offsets, size_t, i);
        const uint8_t *cursor = code + offset;
        size_t left = size - offset;
        assert_true(cs_disasm_iter(capstone, &cursor, &left, &(uint64_t){0}, instruction));
        if (g_hash_table_add(forms, form_of(instruction))) {
            bool is_branch = cs_insn_group(capstone, instruction, CS_GRP_BRANCH_RELATIVE);
            pause_site decoded = {0};
            decoder_describe(describer, code + offset, size - offset, true, &decoded);
            compare(instruction, is_branch, decoded);
            compare(instruction, is_branch, (pause_site){0}); // with no decoder
        }
    }
    decoder_free(describer);
    cs_free(instruction, 1);
    cs_close(&capstone);
}

static void every_form_in_libjvm_works(void **version) {
    image library;
    assert_null(image_open(&library, test_libjvm(*version)));
    assert_true(library.entries->len > 20000);
    g_autoptr(GArray) offsets = g_array_new(false, false, sizeof(size_t));
    for (unsigned i = 0; i < library.entries->len; i++) {
        size_t offset = g_array_index(library.entries, image_entry, i).offset - library.code_offset;
        g_array_append_val(offsets, offset);
    }
    check_entries(library.code, library.code_size, offsets);
    print_message("%u functions; %u forms so far\n", offsets->len, g_hash_table_size(forms));
    image_close(&library);
}

TEST(forms_that_other_compilers_may_choose_work) {
    static const uint8_t code[][8] = {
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
    g_autoptr(GArray) offsets = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < G_N_ELEMENTS(code); i++) {
        size_t offset = i * sizeof *code;
        g_array_append_val(offsets, offset);
    }
    check_entries((const uint8_t *)code, sizeof code, offsets);
}

int main(void) {
    forms = g_hash_table_new(g_str_hash, g_str_equal);
    mprotect(arena, ARENA, PROT_READ | PROT_WRITE | PROT_EXEC);
    table.rule_count = table.rule_site_count = 1;
    table.rules[0].time = 1000;
    pause_init(&table, arena);
    const struct CMUnitTest tests[] = {
        ON_EACH_JDK(every_form_in_libjvm_works),
        cmocka_unit_test(forms_that_other_compilers_may_choose_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
