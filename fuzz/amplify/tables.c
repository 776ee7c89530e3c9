#include "fuzz/amplify/tables.h"

#include "fuzz/launcher/listener.h"
#include "fuzz/symbols/symbols.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    SURVEY_HITS = 500, // of a function, after which it counts as hot and runs at full speed
    HOT_GUESS = 4 * SURVEY_HITS,
};

typedef struct {
    char *path;
    char name[16]; // of the table's file
    vm_symbols *symbols;
    pause_table *table;
    bool in_run;
} served_library;

struct table_server {
    int folder;
    int socket;
    GPtrArray *libraries;
    const served_library *latest;
    const pause_set *pauses;
    bool surveys;
};

static void free_library(void *data) {
    served_library *library = data;
    munmap(library->table, sizeof *library->table);
    symbols_free(library->symbols);
    g_free(library->path);
    g_free(library);
}

table_server *tables_open(const char *folder, GError **error) {
    table_server *self = g_new0(table_server, 1);
    self->libraries = g_ptr_array_new_with_free_func(free_library);
    self->folder = open(folder, O_PATH | O_CLOEXEC);
    self->socket = listener_open(self->folder, folder, error);
    if (self->socket < 0) {
        g_clear_pointer(&self, tables_close);
    }
    return self;
}

void tables_close(table_server *self) {
    close(self->socket);
    close(self->folder);
    g_ptr_array_unref(self->libraries);
    g_free(self);
}

int tables_socket(const table_server *self) {
    return self->socket;
}

void tables_begin_run(table_server *self, const pause_set *pauses, bool surveys) {
    self->pauses = pauses;
    self->surveys = surveys;
    self->latest = NULL;
    for (unsigned i = 0; i < self->libraries->len; i++) {
        ((served_library *)g_ptr_array_index(self->libraries, i))->in_run = false;
    }
}

static served_library *library_at(table_server *self, const char *path, GError **error) {
    for (unsigned i = 0; i < self->libraries->len; i++) {
        served_library *library = g_ptr_array_index(self->libraries, i);
        if (g_str_equal(library->path, path)) {
            return library;
        }
    }
    served_library library = {0};
    g_snprintf(library.name, sizeof library.name, "table%u", self->libraries->len);
    int file = openat(self->folder, library.name, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    int failure = file < 0 ? errno : posix_fallocate(file, 0, sizeof *library.table);
    library.table = failure != 0 ? MAP_FAILED
                                 : mmap(NULL, sizeof *library.table, PROT_READ | PROT_WRITE,
                                        MAP_SHARED, file, 0);
    failure = failure != 0 ? failure : errno;
    close(file);
    if (library.table == MAP_FAILED) {
        fail_fault(error, "cannot write a temporary file: %s", g_strerror(failure));
        return NULL;
    }
    library.path = g_strdup(path);
    library.symbols = symbols_open(path);
    symbols_prepare_table(library.symbols, library.table);
    g_ptr_array_add(self->libraries, g_memdup2(&library, sizeof library));
    return g_ptr_array_index(self->libraries, self->libraries->len - 1);
}

static bool answer(table_server *self, int agent, const char *libjvm, GError **error) {
    char message[PATH_MAX + 1] = "";
    served_library *library = library_at(self, libjvm, error);
    if (library == NULL) {
        return false;
    }
    if (!library->in_run) {
        symbols_fill_table(library->symbols, library->table, self->pauses->pauses,
                           self->pauses->count, g_random_int(),
                           self->surveys ? SURVEY_HITS : WATCH_OFF);
    }
    library->in_run = true;
    self->latest = library;
    send(agent, library->name, sizeof library->name, MSG_NOSIGNAL);
    return recv(agent, message, PATH_MAX, 0) <= 0 || *message == '\0' ||
           fail_usage(error, "no pauses, because %s", message);
}

bool tables_serve(table_server *self, GError **error) {
    calling_jvm caller = listener_accept(self->socket);
    if (caller.socket < 0) {
        return true;
    }
    bool served = answer(self, caller.socket, caller.libjvm, error);
    close(caller.socket);
    return served;
}

const char *tables_libjvm(const table_server *self) {
    return self->latest == NULL ? NULL : self->latest->path;
}

// A script may also start JVMs that do not matter, so one that can be paused is enough.
bool tables_check_run(const table_server *self, GError **error) {
    if (self->latest == NULL) {
        return fail_usage(error, "the command started no JVM that amplify could reach; it must "
                                 "pass JAVA_TOOL_OPTIONS on to the test's JVM");
    }
    for (unsigned i = 0; i < self->libraries->len; i++) {
        const served_library *library = g_ptr_array_index(self->libraries, i);
        if (library->in_run && symbols_why_no_pauses(library->symbols) == NULL) {
            return true;
        }
    }
    return fail_usage(error, "no pauses, because %s", symbols_why_no_pauses(self->latest->symbols));
}

static bool check_pause(const table_server *self, const char *name, GError **error) {
    for (unsigned i = 0; i < self->libraries->len; i++) {
        const served_library *library = g_ptr_array_index(self->libraries, i);
        const vm_function *function = symbols_find(library->symbols, name);
        if (function != NULL) {
            return function->safety == FUNCTION_PAUSABLE ||
                   fail_usage(error, "'%s' is not a safe place to pause; choose its caller", name);
        }
    }
    return fail_usage(error, "this JDK has no function '%s'; leave out --pause to search afresh",
                      name);
}

bool tables_check_pauses(const table_server *self, GError **error) {
    for (unsigned i = 0; i < self->pauses->count; i++) {
        if (!check_pause(self, self->pauses->pauses[i].symbol, error)) {
            return false;
        }
    }
    return true;
}

void tables_count(const table_server *self, run_result *result) {
    for (unsigned i = 0; i < self->libraries->len; i++) {
        const served_library *library = g_ptr_array_index(self->libraries, i);
        for (unsigned rule = 0; library->in_run && rule < self->pauses->count; rule++) {
            result->hits[rule] += library->table->counts[rule].hits;
            result->fires[rule] += library->table->counts[rule].fires;
        }
    }
}

static bool is_listed(const GArray *reached, const char *name) {
    for (unsigned i = 0; i < reached->len; i++) {
        if (g_str_equal(g_array_index(reached, reached_function, i).name, name)) {
            return true;
        }
    }
    return false;
}

void tables_append_reached(const table_server *self, GArray *reached) {
    for (unsigned i = 0; i < self->libraries->len; i++) {
        const served_library *library = g_ptr_array_index(self->libraries, i);
        unsigned count = library->in_run ? symbols_candidate_count(library->symbols) : 0;
        for (unsigned index = 0; index < count; index++) {
            const vm_function *function = symbols_candidate(library->symbols, index);
            uint32_t hits = library->table->watch_hits[index];
            if (hits > 0 && function->safety == FUNCTION_PAUSABLE &&
                !is_listed(reached, function->name)) {
                reached_function found = {function->name, hits < SURVEY_HITS ? hits : HOT_GUESS};
                g_array_append_val(reached, found);
            }
        }
    }
}
