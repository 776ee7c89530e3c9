#include "fuzz/symbols/stacks.h"

#include "fuzz/base/error.h"
#include "fuzz/symbols/image.h"
#include "fuzz/symbols/names.h"

enum {
    MAX_FRAMES = 64,
};

typedef struct {
    pid_t pid;
    Dwfl *session;
    GPtrArray *stacks;
    GArray *addresses;    // of the thread that is being read
    GHashTable *names_at; // libdw searches all symbols for each address, and threads share most
} stack_reader;

static void free_stack(void *data) {
    native_stack *stack = data;
    g_free(stack->name);
    g_ptr_array_unref(stack->functions);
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

static const char *function_at(stack_reader *reader, Dwarf_Addr address) {
    char *name = g_hash_table_lookup(reader->names_at, &address);
    if (name == NULL) {
        Dwfl_Module *module = dwfl_addrmodule(reader->session, address);
        const char *symbol = module == NULL ? NULL : dwfl_module_addrname(module, address);
        name = symbol == NULL ? g_strdup("?") : names_of_symbol(symbol);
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
    for (unsigned i = 0; i < reader->addresses->len; i++) {
        Dwarf_Addr address = g_array_index(reader->addresses, Dwarf_Addr, i);
        g_ptr_array_add(stack->functions, g_strdup(function_at(reader, address)));
    }
    g_ptr_array_add(reader->stacks, stack);
    return DWARF_CB_OK;
}

static int by_tid(const void *left, const void *right) {
    return (*(native_stack *const *)left)->tid - (*(native_stack *const *)right)->tid;
}

GPtrArray *stacks_of_process(pid_t pid, GError **error) {
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_linux_proc_find_elf,
                                             .find_debuginfo = image_find_debug_file};
    g_autoptr(GPtrArray) stacks = g_ptr_array_new_with_free_func(free_stack);
    g_autoptr(GArray) addresses = g_array_new(false, false, sizeof(Dwarf_Addr));
    g_autoptr(GHashTable) names_at =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    stack_reader reader = {pid, dwfl_begin(&callbacks), stacks, addresses, names_at};
    if (dwfl_linux_proc_report(reader.session, pid) == 0 &&
        dwfl_report_end(reader.session, NULL, NULL) == 0 &&
        dwfl_linux_proc_attach(reader.session, pid, false) == 0) {
        dwfl_getthreads(reader.session, note_thread, &reader);
    }
    dwfl_end(reader.session);
    if (stacks->len == 0) {
        fail_fault(error, "cannot read the stacks of process %d: it has ended, or ptrace is denied",
                   pid);
        return NULL;
    }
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
