// Takes every form of first instruction from the test JDKs, runs it with and without a trap on it,
// and compares all that the processor leaves behind.
#include "agents/pause/pause.h"

#include "fuzz/plan/format/random.h"
#include "fuzz/run/cpu/cpu.h"
#include "fuzz/run/symbols/decoder.h"
#include "fuzz/run/symbols/image.h"
#include "fuzz/run/symbols/test_jdks.h"

#include <capstone.h>
#include <link.h>
#include <sys/mman.h>

enum {
    CELL = 512, // an instruction stands in the middle, so that any short jump stays inside
    ARENA = 4096 * CELL,
    MEMORY_WORDS = 4096,
    STACK_WORDS = 8192,
    STACK_TOP = STACK_WORDS - 64,
};

#ifdef __aarch64__
#include "agents/pause/forms_aarch64.h"
#else
#include "agents/pause/forms_x86_64.h"
#endif

// Code filled with an invalid opcode: whatever runs there ends in a signal at a known place.
extern uint8_t arena[];
__asm__(".pushsection .text; .balign 65536; arena: .fill 4096 * 512, 1, " INVALID_BYTE
        "; .popsection");

typedef struct {
    const cs_insn *instruction;
    const uint8_t *code;
    const uint8_t *entry; // the code, or a copy of it
    bool has_valid_pointers;
} trial;

typedef struct {
    int signal_number;
    bool stopped_in_place;
    registers registers;
    uint64_t stack[32];
    uint64_t memory[MEMORY_WORDS];
} machine_state;

static pause_table table;
static trial current;
static machine_state now;
static alignas(64) uint64_t memory[MEMORY_WORDS];
static alignas(64) uint64_t stack[STACK_WORDS];
static sigjmp_buf stopped;
static GHashTable *forms;
static uint8_t *next_cell = arena;

static void on_signal(int number, siginfo_t *, void *data) {
    mcontext_t *thread = &((ucontext_t *)data)->uc_mcontext;
    if (number == SIGUSR1) {
        set_registers(thread, current.has_valid_pointers ? (uintptr_t)&memory[MEMORY_WORDS / 2] : 0,
                      current.has_valid_pointers ? 64 : 1, &stack[STACK_TOP],
                      (uintptr_t)(current.code - arena));
        cpu_resume_at(thread, current.entry);
        return;
    }
    now.signal_number = number;
    now.stopped_in_place = cpu_program_counter(thread) == (uintptr_t)current.code;
    get_registers(thread, current.instruction, &now.registers);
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

// The kernel's frame for a signal would count as a difference.
static void keep_traps_off_the_stack(void) {
    struct sigaction action;
    sigaction(SIGTRAP, NULL, &action);
    action.sa_flags |= SA_ONSTACK;
    sigaction(SIGTRAP, &action, NULL);
}

// Runs from a state that depends only on the trial, and leaves the result in `now`.
static void execute(trial run) {
    current = run;
    memset(&now, 0, sizeof now);
    // Every word is a place to jump or return to, and differs from its neighbours.
    for (unsigned i = 0; i < MEMORY_WORDS; i++) {
        memory[i] = stack[STACK_WORDS - 1 - i] = (uintptr_t)run.code + 32 + ((i % 47) * 4L);
    }
    if (sigsetjmp(stopped, 1) == 0) {
        (void)raise(SIGUSR1);
    }
    memcpy(now.memory, memory, sizeof now.memory);
    memcpy(now.stack, &stack[STACK_TOP - 15], sizeof now.stack); // with the red zone
}

static void assert_same(const machine_state *expected, const char *how) {
    // NOLINTNEXTLINE(*-memory-comparison,cert-exp42-c,cert-flp37-c): the padding is zeroed
    if (memcmp(expected, &now, sizeof now) != 0) {
        fail_msg("'%s %s' differs %s", current.instruction->mnemonic, current.instruction->op_str,
                 how);
    }
}

// In a cell of its own, with its relative address aimed at this program.
static void compare(csh capstone, const cs_insn *instruction, pause_site site, int32_t distance) {
    assert_true(next_cell < arena + ARENA);
    uint8_t *code = memcpy(next_cell + (CELL / 2), instruction->bytes, instruction->size);
    aim(code, capstone, instruction, &memory[8], distance);
    uint8_t *near_copy = next_cell + CPU_COPY_SIZE;
    bool has_copy = cpu_displace(near_copy, code, site.length, site.relative_at);
    __builtin___clear_cache((char *)next_cell, (char *)next_cell + CELL);
    next_cell += CELL;
    site.offset = (uint32_t)((uintptr_t)code - _r_debug.r_map->l_addr);
    table.rule_sites[0] = site;
    for (int valid = 1; valid >= 0; valid--) {
        static machine_state expected;
        execute((trial){instruction, code, code, valid});
        memcpy(&expected, &now, sizeof now);
        table.counts[0].hits = 0;
        assert_null(pause_arm());
        keep_traps_off_the_stack();
        execute(current);
        pause_disarm();
        assert_int_equal(table.counts[0].hits, 1);
        assert_same(&expected, "under a trap");
        if (has_copy && !expected.stopped_in_place) {
            execute((trial){instruction, code, near_copy, valid});
            assert_same(&expected, "in a copy that is near");
        }
    }
}

static void check_entries(const uint8_t *code, size_t size, const GArray *offsets) {
    catch_signals();
    csh capstone = 0;
    assert_int_equal(cs_open(CAPSTONE_MACHINE, &capstone), CS_ERR_OK);
    cs_option(capstone, CS_OPT_DETAIL, CS_OPT_ON);
    cs_insn *instruction = cs_malloc(capstone);
    decoder *describer = decoder_new();
    for (unsigned i = 0; i < offsets->len; i++) {
        size_t offset = g_array_index(offsets, size_t, i);
        const uint8_t *cursor = code + offset;
        size_t left = size - offset;
        assert_true(cs_disasm_iter(capstone, &cursor, &left, &(uint64_t){0}, instruction));
        if (g_hash_table_add(forms, form_of(instruction))) {

            pause_site decoded = {0};
            decoder_describe(describer, code + offset, size - offset, true, &decoded);
            compare(capstone, instruction, decoded, 100);
            compare(capstone, instruction, (pause_site){0}, -100); // with no decoder
        }
    }
    decoder_free(describer);
    cs_free(instruction, 1);
    cs_close(&capstone);
}

static void every_form_in_libjvm_works(void **version) {
    image library;
    const char *obstacle = image_open(&library, test_libjvm(*version));
    if (obstacle != NULL && g_str_has_suffix(obstacle, CPU_NAME)) {
        skip(); // under an emulator, the JDK that builds
    }
    assert_null(obstacle);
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
    g_autoptr(GArray) offsets = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < G_N_ELEMENTS(other_forms); i++) {
        size_t offset = i * sizeof *other_forms;
        g_array_append_val(offsets, offset);
    }
    check_entries((const uint8_t *)other_forms, sizeof other_forms, offsets);
}

int main(void) {
    forms = g_hash_table_new(g_str_hash, g_str_equal);
    mprotect(arena, ARENA, PROT_READ | PROT_WRITE | PROT_EXEC);
    table.rule_count = table.rule_site_count = 1;
    table.rules[0].time = 1000;
    // Whichever way memory is handed out, the copies come to lie beyond a short branch.
    for (int i = 0; i < 64; i++) {
        if (mmap(NULL, 4 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED) {
            return 1;
        }
    }
    pause_init(&table, arena);
    const struct CMUnitTest tests[] = {
        ON_EACH_JDK(every_form_in_libjvm_works),
        cmocka_unit_test(forms_that_other_compilers_may_choose_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
