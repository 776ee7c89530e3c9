#include "fuzz/run/symbols/stacks.h"

#include "fuzz/run/symbols/image.h"
#include "fuzz/run/symbols/names.h"

#include <sys/syscall.h>
#include <unistd.h>

enum {
    MAX_FRAMES = 64,
};

typedef struct {
    pid_t pid;
    Dwfl *session;
    const stack_snapshot *snapshots;
    unsigned count;
    const stack_snapshot *current;
    GPtrArray *stacks;
    GArray *addresses;    // of the thread that is being read
    GHashTable *names_at; // libdw searches all symbols for each address, and threads share most
} stack_reader;

static void free_stack(void *data) {
    native_stack *stack = data;
    g_free(stack->name);
    g_ptr_array_unref(stack->functions);
    g_ptr_array_unref(stack->libraries);
    g_free(stack);
}

static int note_frame(Dwfl_Frame *frame, void *data) {
    GArray *addresses = data;
    Dwarf_Addr address = 0;
    bool is_exact = false;
    if (!dwfl_frame_pc(frame, &address, &is_exact)) {
        return DWARF_CB_ABORT;
    }
    address -= is_exact ? 0 : 1; // a return address may lie past its function's end
    g_array_append_val(addresses, address);
    return addresses->len < MAX_FRAMES ? DWARF_CB_OK : DWARF_CB_ABORT;
}

static const char *library_of(Dwfl_Module *module, Dwarf_Addr *start) {
    g_autofree char *name = module == NULL
                                ? g_strdup("")
                                : g_path_get_basename(dwfl_module_info(module, NULL, start, NULL,
                                                                       NULL, NULL, NULL, NULL));
    return g_intern_string(name);
}

static char *name_in_module(Dwfl_Module *module, Dwarf_Addr address) {
    const char *symbol = dwfl_module_addrname(module, address);
    if (symbol != NULL) {
        return names_of_symbol(symbol);
    }
    Dwarf_Addr start = 0;
    const char *library = library_of(module, &start);
    return g_strdup_printf("%s+%#" G_GINT64_MODIFIER "x", library, address - start);
}

static const char *function_at(stack_reader *reader, Dwarf_Addr address) {
    char *name = g_hash_table_lookup(reader->names_at, &address);
    if (name == NULL) {
        Dwfl_Module *module = dwfl_addrmodule(reader->session, address);
        name = module == NULL ? g_strdup("?") : name_in_module(module, address);
        g_hash_table_insert(reader->names_at, g_memdup2(&address, sizeof address), name);
    }
    return name;
}

static char *thread_name(pid_t pid, pid_t tid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/comm", pid, tid);
    g_autofree char *name = NULL;
    return g_file_get_contents(path, &name, NULL, NULL) ? g_utf8_make_valid(g_strchomp(name), -1)
                                                        : g_strdup("?");
}

static int note_thread(Dwfl_Thread *thread, void *data) {
    stack_reader *reader = data;
    g_array_set_size(reader->addresses, 0);
    // Most walks end in an error, at the first frame of generated code.
    dwfl_thread_getframes(thread, note_frame, reader->addresses);
    if (reader->addresses->len == 0) {
        return DWARF_CB_OK;
    }
    native_stack *stack = g_new(native_stack, 1);
    stack->tid = dwfl_thread_tid(thread);
    stack->name = thread_name(reader->pid, stack->tid);
    stack->functions = g_ptr_array_new_with_free_func(g_free);
    stack->libraries = g_ptr_array_new();
    for (unsigned i = 0; i < reader->addresses->len; i++) {
        Dwarf_Addr address = g_array_index(reader->addresses, Dwarf_Addr, i);
        g_ptr_array_add(stack->functions, g_strdup(function_at(reader, address)));
        g_ptr_array_add(stack->libraries,
                        (char *)library_of(dwfl_addrmodule(reader->session, address), NULL));
    }
    g_ptr_array_add(reader->stacks, stack);
    return DWARF_CB_OK;
}

static int by_tid(const void *left, const void *right) {
    return (*(native_stack *const *)left)->tid - (*(native_stack *const *)right)->tid;
}

static pid_t next_thread(Dwfl *, void *data, void **thread_data) {
    stack_reader *reader = data;
    const stack_snapshot *next = *thread_data == NULL ? reader->snapshots : reader->current + 1;
    while (next < reader->snapshots + reader->count && next->tid == 0) {
        next++;
    }
    reader->current = next;
    *thread_data = reader;
    return next < reader->snapshots + reader->count ? next->tid : 0;
}

static bool read_word(Dwfl *, Dwarf_Addr address, Dwarf_Word *word, void *data) {
    const stack_snapshot *snapshot = ((stack_reader *)data)->current;
    Dwarf_Addr offset = address - cpu_stack_pointer(&snapshot->registers);
    bool is_copied = offset < SNAPSHOT_BYTES &&
                     (int64_t)(offset + sizeof *word) <= MIN(snapshot->size, SNAPSHOT_BYTES);
    if (is_copied) {
        memcpy(word, snapshot->stack + offset, sizeof *word);
    }
    return is_copied;
}

static bool set_registers(Dwfl_Thread *thread, void *data) {
    const mcontext_t *saved = &((stack_reader *)data)->current->registers;
    Dwarf_Word registers[CPU_MAX_REGISTERS];
    unsigned count = cpu_dwarf_registers(saved, registers);
    dwfl_thread_state_register_pc(thread, cpu_program_counter(saved));
    return dwfl_thread_state_registers(thread, 0, count, registers);
}

// Returns how many threads were asked. One that ends, or blocks the signal, never answers.
static unsigned take_snapshots(pid_t pid, stack_snapshot *snapshots) {
    enum {
        POLLS = 1000,
        POLL_MICROSECONDS = 1000
    };
    g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
    g_autoptr(GDir) threads = g_dir_open(path, 0, NULL);
    unsigned count = 0;
    for (const char *name = NULL;
         threads != NULL && count < MAX_SNAPSHOTS && (name = g_dir_read_name(threads)) != NULL;) {
        siginfo_t request = {.si_signo = SNAPSHOT_SIGNAL, .si_code = SI_QUEUE};
        request.si_value.sival_int = (int)count;
        snapshots[count].tid = 0;
        count += syscall(SYS_rt_tgsigqueueinfo, pid, (pid_t)g_ascii_strtoll(name, NULL, 10),
                         SNAPSHOT_SIGNAL, &request) == 0;
    }
    for (unsigned answered = 0, polls = 0; answered < count && polls < POLLS;) {
        if (snapshots[answered].tid != 0) {
            answered++;
        } else {
            g_usleep(POLL_MICROSECONDS);
            polls++;
        }
    }
    return count;
}

GPtrArray *stacks_of_process(pid_t pid, stack_snapshot snapshots[MAX_SNAPSHOTS]) {
    static const Dwfl_Thread_Callbacks from_snapshots = {.next_thread = next_thread,
                                                         .memory_read = read_word,
                                                         .set_initial_registers = set_registers};
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_linux_proc_find_elf,
                                             .find_debuginfo = image_find_debug_file};
    g_autoptr(GPtrArray) stacks = g_ptr_array_new_with_free_func(free_stack);
    g_autoptr(GArray) addresses = g_array_new(false, false, sizeof(Dwarf_Addr));
    g_autoptr(GHashTable) names_at =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    stack_reader reader = {pid,       dwfl_begin(&callbacks),
                           snapshots, take_snapshots(pid, snapshots),
                           NULL,      stacks,
                           addresses, names_at};
    if (dwfl_linux_proc_report(reader.session, pid) == 0 &&
        dwfl_report_end(reader.session, NULL, NULL) == 0 &&
        dwfl_attach_state(reader.session, NULL, pid, &from_snapshots, &reader)) {
        dwfl_getthreads(reader.session, note_thread, &reader);
    }
    dwfl_end(reader.session);
    g_ptr_array_sort(stacks, by_tid);
    return g_steal_pointer(&stacks);
}

void stacks_append(GString *text, const GPtrArray *stacks) {
    for (unsigned i = 0; i < stacks->len; i++) {
        const native_stack *stack = g_ptr_array_index(stacks, i);
        g_string_append_printf(text, "Thread %d \"%s\"\n", stack->tid, stack->name);
        for (unsigned j = 0; j < stack->functions->len; j++) {
            g_string_append_printf(text, "    %s\n",
                                   (const char *)g_ptr_array_index(stack->functions, j));
        }
        g_string_append_c(text, '\n');
    }
}
