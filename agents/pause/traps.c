#include "agents/pause/traps.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    TRAPS_BUCKET_BITS = 16,
    TRAPS_BUCKETS = 1 << TRAPS_BUCKET_BITS,
    TRAPS_MAX = TRAPS_BUCKETS * 7 / 8, // more than a product libjvm.so has functions
    TRAPS_COPIES_SIZE = TRAPS_MAX * CPU_COPY_SIZE,
    TRAPS_MAX_NESTING = 8,
};

typedef struct {
    uintptr_t base;
    uintptr_t start;
    size_t size; // 0 until it is found
} library_code;

// A signal handler takes no argument, so this is global.
static struct {
    library_code libraries[1 + MAX_AGENTS];
    uint8_t *copies;
    trap_function *on_hit;
    struct sigaction previous;
    atomic_bool crashed;
    _Atomic uint32_t count;
    _Atomic uint16_t buckets[TRAPS_BUCKETS]; // an index into `all` plus one, by open addressing
    trap all[TRAPS_MAX];
} traps_state;

// A signal may come before the instruction has run, and its handler may step another.
static SIGNAL_SAFE_THREAD_LOCAL trap *traps_stepped[TRAPS_MAX_NESTING];
static SIGNAL_SAFE_THREAD_LOCAL unsigned traps_steps_pending;

// The bucket that holds the trap for `address`, or else the empty one where it belongs.
static _Atomic uint16_t *traps_bucket(uintptr_t address) {
    size_t index = (address * UINT64_C(0x9E3779B97F4A7C15)) >> (64 - TRAPS_BUCKET_BITS);
    for (;; index = (index + 1) % TRAPS_BUCKETS) {
        unsigned number = traps_state.buckets[index];
        if (number == 0 || (uintptr_t)traps_state.all[number - 1].code == address) {
            return &traps_state.buckets[index];
        }
    }
}

static trap *traps_find(uintptr_t address) {
    unsigned number = *traps_bucket(address);
    // The empty bucket may just have been given to another address.
    bool found = number != 0 && (uintptr_t)traps_state.all[number - 1].code == address;
    return found ? &traps_state.all[number - 1] : NULL;
}

static cpu_word traps_wanted_word(const trap *which) {
    bool wanted = which->rules != 0 || which->candidate != 0 || which->means_crash;
    return wanted && !traps_state.crashed ? CPU_TRAP : which->original;
}

static void traps_write(trap *which, cpu_word word) {
    *which->code = word;
    __builtin___clear_cache((char *)which->code, (char *)(which->code + 1));
}

void traps_update(trap *changed) {
    // Whoever writes last reads the fields again, so a stale write is always corrected.
    for (cpu_word word; (word = traps_wanted_word(changed)) != *changed->code;) {
        traps_write(changed, word);
    }
}

// HotSpot takes SIGTRAP for itself while it writes hs_err, and would count a trap as a new crash.
static void traps_remove_for_good(void) {
    traps_state.crashed = true;
    for (uint32_t i = 0; i < traps_state.count; i++) {
        traps_update(&traps_state.all[i]);
    }
}

// A fault must come at the function's own address, for hs_err to name it. Other threads pass unseen
// until the step is over, or without stepping until the trap is next updated.
static void traps_run_in_place(trap *hit, mcontext_t *thread) {
    if (cpu_set_stepping(thread, true)) {
        traps_stepped[traps_steps_pending++ % TRAPS_MAX_NESTING] = hit;
    }
    traps_write(hit, hit->original);
}

static void traps_end_step(mcontext_t *thread) {
    cpu_set_stepping(thread, false);
    traps_update(traps_stepped[--traps_steps_pending % TRAPS_MAX_NESTING]);
}

static void traps_take_hit(trap *hit, mcontext_t *thread) {
    // First, so that an unwinder finds a held thread at the function's entry.
    cpu_resume_at(thread, (const uint8_t *)hit->code);
    if (traps_steps_pending > 0 && cpu_is_stepping(thread)) {
        traps_write(hit, hit->original); // another thread put the trap back before this one's step
        return;
    }
    if (hit->means_crash) {
        traps_remove_for_good();
    }
    traps_state.on_hit(hit, thread);
    if (traps_wanted_word(hit) != CPU_TRAP) {
        traps_update(hit);
    } else if (hit->copy != NULL && !cpu_copy_would_fault(thread, hit->original)) {
        cpu_resume_at(thread, hit->copy);
    } else {
        traps_run_in_place(hit, thread);
    }
}

static void traps_pass_on(int number, siginfo_t *info, void *context) {
    const struct sigaction *previous = &traps_state.previous;
    if (previous->sa_handler == SIG_IGN) {
        return;
    }
    if (previous->sa_handler == SIG_DFL) {
        sigaction(number, previous, NULL);
        (void)raise(number);
    } else if ((previous->sa_flags & SA_SIGINFO) != 0) {
        previous->sa_sigaction(number, info, context);
    } else {
        previous->sa_handler(number);
    }
}

static void traps_handle(int number, siginfo_t *info, void *context) {
    int saved_errno = errno;
    mcontext_t *thread = &((ucontext_t *)context)->uc_mcontext;
    uintptr_t address = cpu_trap_address(info, thread);
    uintptr_t into_copies = address - (uintptr_t)traps_state.copies;
    trap *hit = traps_find(address);
    if (hit != NULL) {
        traps_take_hit(hit, thread);
    } else if (traps_state.copies != NULL && into_copies < TRAPS_COPIES_SIZE) {
        cpu_resume_at(thread, cpu_copy_exit(traps_state.copies + into_copies));
    } else if (info->si_code == TRAP_TRACE && traps_steps_pending > 0) {
        traps_end_step(thread);
    } else {
        traps_pass_on(number, info, context);
    }
    errno = saved_errno;
}

// `found` comes with any address of the library as its start.
static int traps_note_code(struct dl_phdr_info *library, size_t, void *data) {
    library_code *found = data;
    bool holds_address = false;
    const ElfW(Phdr) *code = NULL;
    for (unsigned i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD) {
            uintptr_t start = library->dlpi_addr + segment->p_vaddr;
            holds_address |= found->start - start < segment->p_memsz;
            code = code == NULL && (segment->p_flags & PF_X) != 0 ? segment : code;
        }
    }
    if (!holds_address || code == NULL) {
        return 0;
    }
    *found = (library_code){library->dlpi_addr, library->dlpi_addr + code->p_vaddr, code->p_memsz};
    return 1;
}

void traps_locate(const void *address) {
    traps_state.libraries[0].start = (uintptr_t)address;
    dl_iterate_phdr(traps_note_code, &traps_state.libraries[0]);
    // Now, while there is still room near the library. Without it, no instruction has a copy.
    void *copies = mmap(NULL, TRAPS_COPIES_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    traps_state.copies = copies == MAP_FAILED ? NULL : copies;
}

bool traps_cover(uintptr_t address) {
    bool covers = false;
    for (unsigned i = 0; i <= MAX_AGENTS; i++) {
        covers |= address - traps_state.libraries[i].start < traps_state.libraries[i].size;
    }
    return covers;
}

// Up to JDK 15, HotSpot's handlers run with SIGTRAP blocked, and the kernel answers a blocked trap
// by killing the process. So may those of a profiler's timers.
static void traps_allow_in_handlers(void) {
    static const int signals[] = {SIGSEGV, SIGBUS,  SIGILL,  SIGFPE,   SIGPIPE,
                                  SIGXFSZ, SIGPROF, SIGALRM, SIGVTALRM};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && sigismember(&action.sa_mask, SIGTRAP)) {
            sigdelset(&action.sa_mask, SIGTRAP);
            sigaction(signals[i], &action, NULL);
        }
    }
}

// NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as numbers
static bool traps_make_writable(const library_code *code) {
    size_t into_page = code->start % (size_t)sysconf(_SC_PAGESIZE);
    return mprotect((void *)(code->start - into_page), code->size + into_page,
                    PROT_READ | PROT_WRITE | PROT_EXEC) == 0;
}

bool traps_add_library(unsigned number, const char *path) {
    void *handle =
        traps_state.libraries[number].size != 0 ? NULL : dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    struct link_map *map = NULL;
    if (handle == NULL || dlinfo(handle, RTLD_DI_LINKMAP, (void *)&map) != 0) {
        return false;
    }
    library_code code = {.start = (uintptr_t)map->l_ld};
    if (dl_iterate_phdr(traps_note_code, &code) == 0 || !traps_make_writable(&code)) {
        return false;
    }
    traps_state.libraries[number] = code;
    traps_allow_in_handlers();
    return true;
}

const char *traps_start(uint64_t code_size, trap_function *on_hit) {

    const library_code *libjvm = &traps_state.libraries[0];
    if (libjvm->size == 0 || (code_size != 0 && code_size != libjvm->size)) {
        return "the JVM loaded another libjvm.so than the one whose symbols were read";
    }
    if (!traps_make_writable(libjvm)) {
        return "this system does not let a process write to its own code";
    }
    traps_state.on_hit = on_hit;
    // SA_NODEFER: a handler of the JVM may interrupt a held thread and meet another trap.
    struct sigaction action = {.sa_sigaction = traps_handle,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER};
    sigaction(SIGTRAP, &action, &traps_state.previous);
    traps_allow_in_handlers();
    return NULL;
}

trap *traps_at(const pause_site *site) {
    const library_code *library = &traps_state.libraries[site->library % (1 + MAX_AGENTS)];
    uintptr_t address = library->base + site->offset;
    _Atomic uint16_t *bucket = traps_bucket(address);
    if (*bucket != 0) {
        return &traps_state.all[*bucket - 1];
    }
    cpu_word *code = (cpu_word *)address;
    uint32_t index = traps_state.count;
    if (address - library->start >= library->size || index == TRAPS_MAX ||
        *code == CPU_TRAP) { // a debugger's
        return NULL;
    }
    trap *added = &traps_state.all[index];
    added->code = (_Atomic cpu_word *)code;
    added->original = *code;
    if (traps_state.copies != NULL) {
        uint8_t *copy = traps_state.copies + ((size_t)index * CPU_COPY_SIZE);
        if (cpu_displace(copy, (const uint8_t *)code, site->length, site->relative_at)) {
            __builtin___clear_cache((char *)copy, (char *)copy + CPU_COPY_SIZE);
            added->copy = copy;
        }
    }
    traps_state.count = index + 1;
    *bucket = (uint16_t)(index + 1);
    return added;
}
// NOLINTEND(performance-no-int-to-ptr)
