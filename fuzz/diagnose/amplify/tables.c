#include "fuzz/diagnose/amplify/tables.h"

#include "fuzz/diagnose/amplify/jvms.h"
#include "fuzz/run/launcher/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    HOT_GUESS = 4 * SURVEY_HITS,
};

typedef struct {
    jvm_kind *kind;
    char file[16];
    amplify_table *shared;
} served_table;

struct table_server {
    int folder;
    int socket;
    GPtrArray *kinds;
    GPtrArray *tables; // by the index of their kind; NULL where there is none yet
    GPtrArray *in_run;
    const pause_set *pauses;
    run_purpose purpose;
};

static void free_table(void *data) {
    g_autofree served_table *table = data;
    if (table != NULL) {
        munmap(table->shared, sizeof *table->shared);
    }
}

table_server *tables_open(const char *folder, GPtrArray *kinds, GError **error) {
    table_server *self = g_new0(table_server, 1);
    self->kinds = kinds;
    self->tables = g_ptr_array_new_with_free_func(free_table);
    self->in_run = g_ptr_array_new();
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
    g_ptr_array_unref(self->tables);
    g_ptr_array_unref(self->in_run);
    g_free(self);
}

int tables_socket(const table_server *self) {
    return self->socket;
}

void tables_begin_run(table_server *self, const pause_set *pauses, run_purpose purpose) {
    self->pauses = pauses;
    self->purpose = purpose;
    g_ptr_array_set_size(self->in_run, 0);
}

static served_table *table_for(table_server *self, unsigned kind, GError **error) {
    g_ptr_array_set_size(self->tables, (int)self->kinds->len);
    if (self->tables->pdata[kind] != NULL) {
        return self->tables->pdata[kind];
    }
    served_table table = {.kind = self->kinds->pdata[kind]};
    g_snprintf(table.file, sizeof table.file, "table%u", kind);
    int file = openat(self->folder, table.file, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    int failure = file < 0 ? errno : posix_fallocate(file, 0, sizeof *table.shared);
    table.shared = failure != 0 ? MAP_FAILED
                                : mmap(NULL, sizeof *table.shared, PROT_READ | PROT_WRITE,
                                       MAP_SHARED, file, 0);
    failure = failure != 0 ? failure : errno;
    close(file);
    if (table.shared == MAP_FAILED) {
        fail_fault(error, "cannot write a temporary file: %s", g_strerror(failure));
        return NULL;
    }
    self->tables->pdata[kind] = g_memdup2(&table, sizeof table);
    return self->tables->pdata[kind];
}

static bool is_paused(const table_server *self, const jvm_kind *kind) {
    return self->pauses->jvm == NULL || self->pauses->jvm == kind->name;
}

static void fill(const table_server *self, const served_table *table) {
    amplify_table *shared = table->shared;
    const jvm_kind *kind = table->kind;
    unsigned count = is_paused(self, kind) ? self->pauses->count : 0;
    memset(shared, 0, offsetof(amplify_table, libraries));
    symbols_prepare_table(kind->symbols, &shared->pauses);
    symbols_fill_table(kind->symbols, &shared->pauses, self->pauses->pauses, count, g_random_int(),
                       self->purpose == TO_SURVEY_NATIVE_CODE ? SURVEY_HITS : WATCH_OFF);
    // Holds of one length would fall into step with a test's own sleeps.
    shared->pauses.varies_times = true;
    for (unsigned i = 0; i < count && kind->takes_breakpoints; i++) {
        shared->java_rules |= (uint64_t)is_java_place(self->pauses->pauses[i].symbol) << i;
    }
    shared->surveys_java = self->purpose == TO_SURVEY_JAVA && kind->takes_breakpoints;
    shared->wants_witnesses = self->purpose == TO_WITNESS;
}

static bool answer(table_server *self, const calling_jvm *caller, GError **error) {
    char message[PATH_MAX + 1] = "";
    served_table *table =
        table_for(self, jvms_identify(self->kinds, caller->pid, caller->libjvm), error);
    if (table == NULL) {
        return false;
    }
    if (!g_ptr_array_remove(self->in_run, table)) {
        fill(self, table);
    }
    g_ptr_array_add(self->in_run, table);
    send(caller->socket, table->file, sizeof table->file, MSG_NOSIGNAL);
    return recv(caller->socket, message, PATH_MAX, 0) <= 0 || *message == '\0' ||
           fail_usage(error, "no pauses, because %s", message);
}

bool tables_serve(table_server *self, GError **error) {
    calling_jvm caller = listener_accept(self->socket);
    if (caller.socket < 0) {
        return true;
    }
    bool served = answer(self, &caller, error);
    close(caller.socket);
    return served;
}

static const served_table *in_run(const table_server *self, unsigned index) {
    return self->in_run->pdata[index];
}

const char *tables_libjvm(const table_server *self) {
    return self->in_run->len == 0 ? NULL : in_run(self, self->in_run->len - 1)->kind->libjvm;
}

// A script may also start JVMs that do not matter, so one that can be paused is enough.
bool tables_check_run(const table_server *self, GError **error) {
    const char *obstacle = NULL;
    for (unsigned i = 0; i < self->in_run->len; i++) {
        obstacle = symbols_why_no_pauses(in_run(self, i)->kind->symbols);
        if (obstacle == NULL) {
            return true;
        }
    }
    return obstacle != NULL
               ? fail_usage(error, "no pauses, because %s", obstacle)
               : fail_usage(error, "the command started no JVM that amplify could reach; it must "
                                   "pass JAVA_TOOL_OPTIONS on to the test's JVM");
}

static bool check_pause(const table_server *self, unsigned rule, GError **error) {
    const char *name = self->pauses->pauses[rule].symbol;
    bool has_jvm = false;
    for (unsigned i = 0; i < self->in_run->len; i++) {
        const served_table *table = in_run(self, i);
        if (!is_paused(self, table->kind)) {
            continue;
        }
        has_jvm = true;
        const vm_function *function = symbols_find(table->kind->symbols, name);
        if (function != NULL || (table->shared->placed_java_rules >> rule & 1)) {
            return function == NULL || function->safety == FUNCTION_PAUSABLE ||
                   fail_usage(error, "'%s' is not a safe place to pause; choose its caller", name);
        }
    }
    if (!has_jvm) {
        return fail_usage(
            error,
            "the command starts no JVM for '%s'; give --jvm a main class without its package",
            self->pauses->jvm);
    }
    return is_java_place(name)
               ? fail_usage(error,
                            "the test loaded no code at '%s' in a JVM without a debugger; "
                            "give Class.method or Class.method:LINE",
                            name)
               : fail_usage(error, "%s has no function '%s'; leave out --pause to search afresh",
                            g_str_has_prefix(name, AGENT_PREFIX) ? "the test" : "this JDK", name);
}

bool tables_check_pauses(const table_server *self, GError **error) {
    for (unsigned i = 0; i < self->pauses->count; i++) {
        if (!check_pause(self, i, error)) {
            return false;
        }
    }
    return true;
}

void tables_learn_libraries(const table_server *self) {
    for (unsigned i = 0; i < self->in_run->len; i++) {
        jvms_learn_libraries(in_run(self, i)->kind, in_run(self, i)->shared);
    }
}

void tables_count(const table_server *self, run_result *result) {
    for (unsigned i = 0; i < self->in_run->len; i++) {
        for (unsigned rule = 0; rule < self->pauses->count; rule++) {
            result->hits[rule] += in_run(self, i)->shared->pauses.counts[rule].hits;
            result->fires[rule] += in_run(self, i)->shared->pauses.counts[rule].fires;
        }
    }
}

// Overloads, and the copies of a `finally` block, share a name.
static void append(GArray *reached, GHashTable *names, reached_place place) {
    if (place.hits > 0 && g_hash_table_add(names, (char *)place.name)) {
        place.hits = place.hits < SURVEY_HITS ? place.hits : HOT_GUESS;
        g_array_append_val(reached, place);
    }
}

void tables_append_reached(const table_server *self, GArray *reached) {
    for (unsigned i = 0; i < self->in_run->len; i++) {
        const jvm_kind *kind = in_run(self, i)->kind;
        const amplify_table *shared = in_run(self, i)->shared;
        const char *jvm = self->in_run->len > 1 ? kind->name : NULL;
        g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
        for (unsigned index = 0; index < symbols_candidate_count(kind->symbols); index++) {
            const vm_function *function = symbols_candidate(kind->symbols, index);
            if (function->safety == FUNCTION_PAUSABLE) {
                append(reached, names,
                       (reached_place){.name = g_intern_string(function->name),
                                       .jvm = jvm,
                                       .hits = shared->pauses.watch_hits[index]});
            }
        }
        for (uint32_t index = 0; index < MIN(shared->place_count, MAX_JAVA_PLACES); index++) {
            const java_place *place = &shared->places[index];
            g_autofree char *name = g_strndup(place->name, sizeof place->name - 1);
            append(reached, names,
                   (reached_place){.name = g_intern_string(name),
                                   .jvm = jvm,
                                   .hits = place->hits,
                                   .line_before = place->line_before,
                                   .is_shared = place->is_shared});
        }
    }
}

GArray *tables_witnesses(const table_server *self) {
    GArray *all = g_array_new(false, false, sizeof(witness));
    for (unsigned i = 0; i < self->in_run->len; i++) {
        const amplify_table *shared = in_run(self, i)->shared;
        g_array_append_vals(all, shared->witnesses, MIN(shared->witness_count, MAX_WITNESSES));
    }
    return all;
}
