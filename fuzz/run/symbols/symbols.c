#include "fuzz/run/symbols/symbols.h"

#include "fuzz/run/symbols/decoder.h"
#include "fuzz/run/symbols/image.h"
#include "fuzz/run/symbols/names.h"
#include "fuzz/run/symbols/policy.h"

// Up to JDK 13, a Mutex is a Monitor.
static const struct {
    const char *names[2];
    unsigned owner;
} mutex_functions[] = {
    {{"Mutex::lock", "Monitor::lock"}, SITE_OF_LOCK},
    {{"Mutex::lock_without_safepoint_check", "Monitor::lock_without_safepoint_check"},
     SITE_OF_LOCK},
    {{"Mutex::unlock", "Monitor::unlock"}, SITE_OF_UNLOCK},
};

struct vm_symbols {
    image library;
    unsigned agent_count;
    image agents[MAX_AGENTS];
    char *agent_paths[MAX_AGENTS];
    char *why_no_pauses;
    const vm_function *crash_reporter;
    const vm_function *mutex_functions[G_N_ELEMENTS(mutex_functions)]; // NULL where missing
    GPtrArray *candidates;
    GMutex lock; // for the rest, which symbols_find adds to
    decoder *decoder;
    GHashTable *functions; // name -> vm_function, with no sites if it is missing
};

static void free_function(void *data) {
    vm_function *function = data;
    g_free(function->name);
    g_array_unref(function->sites);
    g_free(function);
}

static vm_function *add_function(vm_symbols *symbols, const char *name) {
    vm_function *function = g_new(vm_function, 1);
    *function = (vm_function){.name = g_strdup(name),
                              .safety = policy_safety(name),
                              .sites = g_array_new(false, false, sizeof(pause_site))};
    g_hash_table_insert(symbols->functions, function->name, function);
    return function;
}

static const image *library_of(const vm_symbols *symbols, uint8_t number) {
    return number == 0 ? &symbols->library : &symbols->agents[number - 1];
}

static void add_site(vm_symbols *symbols, vm_function *function, uint8_t number, uint32_t offset) {
    for (unsigned i = 0; i < function->sites->len; i++) {
        const pause_site *other = &g_array_index(function->sites, pause_site, i);
        if (other->offset == offset && other->library == number) {
            return; // a constructor has two symbols
        }
    }
    const image *library = library_of(symbols, number);
    size_t into_code = offset - library->code_offset;
    pause_site site = {.offset = offset, .library = number};
    // A mutex that has been locked is there, and stepping so hot a function would be slow.
    decoder_describe(symbols->decoder, library->code + into_code, library->code_size - into_code,
                     !policy_unlocks(function->name), &site);
    g_array_append_val(function->sites, site);
}

static int by_name(const void *left, const void *right) {
    return strcmp((*(vm_function *const *)left)->name, (*(vm_function *const *)right)->name);
}

static void add_candidate(vm_symbols *symbols, const char *name, uint8_t library, uint32_t offset) {
    vm_function *function = g_hash_table_lookup(symbols->functions, name);
    if (function == NULL && symbols->candidates->len < PAUSE_MAX_CANDIDATES) {
        function = add_function(symbols, name);
        g_ptr_array_add(symbols->candidates, function);
    }
    if (function != NULL) {
        add_site(symbols, function, library, offset);
    }
}

static void choose_candidates(vm_symbols *symbols) {
    const GArray *entries = symbols->library.entries;
    for (unsigned i = 0; i < entries->len; i++) {
        const image_entry *entry = &g_array_index(entries, image_entry, i);
        if (!policy_may_be_candidate(entry->symbol)) {
            continue;
        }
        g_autofree char *name = names_of_symbol(entry->symbol);
        if (policy_is_candidate(name)) {
            add_candidate(symbols, name, 0, entry->offset);
        }
    }
    g_ptr_array_sort(symbols->candidates, by_name);
}

void symbols_add_agent(vm_symbols *symbols, const char *path) {
    image *library = &symbols->agents[symbols->agent_count];
    symbols->agent_paths[symbols->agent_count++] = g_strdup(path);
    g_autofree char *obstacle = image_open(library, path);
    if (obstacle != NULL || symbols->why_no_pauses != NULL) {
        return;
    }
    guint own_count = library->entries->len;
    image_add_imports(library);
    for (guint i = 0; i < library->entries->len; i++) {
        const image_entry *entry = &g_array_index(library->entries, image_entry, i);
        g_autofree char *plain = names_of_symbol(entry->symbol);
        g_autofree char *name = g_strconcat(AGENT_PREFIX, plain, i < own_count ? "" : "@plt", NULL);
        if (strlen(name) < MAX_SYMBOL && policy_safety(plain) != FUNCTION_UNTOUCHABLE) {
            add_candidate(symbols, name, (uint8_t)symbols->agent_count, entry->offset);
        }
    }
    g_ptr_array_sort(symbols->candidates, by_name);
}

// Demangles only the symbols that hold the name's last identifier.
static vm_function *search(vm_symbols *symbols, const char *name) {
    vm_function *function = add_function(symbols, name);
    g_autofree char *scope = g_strdup(name);
    char *operator_name = strstr(scope, "::operator");
    if (operator_name != NULL) {
        *operator_name = '\0'; // mangling spells it differently
    }
    const char *identifier = scope + strlen(scope);
    while (identifier > scope && (g_ascii_isalnum(identifier[-1]) || identifier[-1] == '_')) {
        identifier--;
    }
    const GArray *entries = symbols->library.entries;
    for (unsigned i = 0; *identifier != '\0' && i < entries->len; i++) {
        const image_entry *entry = &g_array_index(entries, image_entry, i);
        // A thunk only adjusts `this` and jumps to the function, which would count the call twice.
        if (strstr(entry->symbol, identifier) != NULL && !g_str_has_prefix(entry->symbol, "_ZT")) {
            g_autofree char *found = names_of_symbol(entry->symbol);
            if (g_str_equal(found, name)) {
                add_site(symbols, function, 0, entry->offset);
            }
        }
    }
    return function;
}

vm_symbols *symbols_open(const char *libjvm_path) {
    vm_symbols *symbols = g_new0(vm_symbols, 1);
    g_mutex_init(&symbols->lock);
    symbols->candidates = g_ptr_array_new();
    symbols->functions = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_function);
    symbols->decoder = decoder_new();
    symbols->why_no_pauses = image_open(&symbols->library, libjvm_path);
    if (symbols->why_no_pauses != NULL) {
        return symbols;
    }
    // Every HotSpot has it and none exports it. Without it, traps would spoil an hs_err file.
    symbols->crash_reporter = symbols_find(symbols, "VMError::report_and_die");
    if (symbols->crash_reporter == NULL) {
        symbols->why_no_pauses = g_strdup_printf(
            "%s has no symbols for HotSpot's own functions; install this JDK's debug symbols",
            libjvm_path);
        return symbols;
    }
    choose_candidates(symbols);
    for (size_t i = 0; i < G_N_ELEMENTS(mutex_functions); i++) {
        const vm_function *found = symbols_find(symbols, mutex_functions[i].names[0]);
        symbols->mutex_functions[i] =
            found != NULL ? found : symbols_find(symbols, mutex_functions[i].names[1]);
    }
    image_release_code(&symbols->library);
    return symbols;
}

const vm_function *symbols_unlock_function(const vm_symbols *symbols) {
    return symbols->mutex_functions[G_N_ELEMENTS(mutex_functions) - 1];
}

void symbols_free(vm_symbols *symbols) {
    g_hash_table_unref(symbols->functions);
    g_ptr_array_unref(symbols->candidates);
    decoder_free(symbols->decoder);
    image_close(&symbols->library);
    for (unsigned i = 0; i < symbols->agent_count; i++) {
        image_close(&symbols->agents[i]);
        g_free(symbols->agent_paths[i]);
    }
    g_mutex_clear(&symbols->lock);
    g_free(symbols->why_no_pauses);
    g_free(symbols);
}

const char *symbols_why_no_pauses(const vm_symbols *symbols) {
    return symbols->why_no_pauses;
}

unsigned symbols_candidate_count(const vm_symbols *symbols) {
    return symbols->candidates->len;
}

const vm_function *symbols_candidate(const vm_symbols *symbols, unsigned index) {
    return g_ptr_array_index(symbols->candidates, index);
}

const vm_function *symbols_find(vm_symbols *symbols, const char *name) {
    if (symbols->why_no_pauses != NULL) {
        return NULL;
    }
    g_mutex_lock(&symbols->lock);
    const vm_function *function = g_hash_table_lookup(symbols->functions, name);
    if (function == NULL) {
        function = search(symbols, name);
    }
    g_mutex_unlock(&symbols->lock);
    return function->sites->len > 0 ? function : NULL;
}

char *symbols_source_of(vm_symbols *symbols, const char *name, int *line) {
    const vm_function *function = symbols_find(symbols, name);
    g_mutex_lock(&symbols->lock);
    const pause_site *site =
        function == NULL ? NULL : &g_array_index(function->sites, pause_site, 0);
    const char *file =
        site == NULL ? NULL
                     : image_source_of(library_of(symbols, site->library), site->offset, line);
    g_mutex_unlock(&symbols->lock);
    const char *root = file == NULL ? NULL : strstr(file, "src/hotspot/");
    return file == NULL ? NULL : g_utf8_make_valid(root != NULL ? root : file, -1);
}

// Appends all of the function's sites, or none where they do not fit.
static bool append_sites(pause_site *sites, uint32_t *count, uint32_t capacity,
                         const vm_function *function, unsigned owner) {
    if (function->sites->len > capacity - *count) {
        return false;
    }
    for (unsigned i = 0; i < function->sites->len; i++) {
        sites[*count] = g_array_index(function->sites, pause_site, i);
        sites[(*count)++].owner = (uint16_t)owner;
    }
    return true;
}

void symbols_prepare_table(const vm_symbols *symbols, pause_table *table) {
    table->code_size = symbols->library.code_size;
    table->candidate_count = symbols->candidates->len;
    table->agent_count = symbols->agent_count;
    for (unsigned i = 0; i < symbols->agent_count; i++) {
        g_strlcpy(table->agents[i], symbols->agent_paths[i], sizeof table->agents[i]);
    }
    table->crash_site_count = 0;
    table->watch_site_count = 0;
    if (symbols->crash_reporter != NULL) {
        append_sites(table->crash_sites, &table->crash_site_count, PAUSE_MAX_CRASH_SITES,
                     symbols->crash_reporter, 0);
    }
    for (unsigned i = 0; i < table->candidate_count; i++) {
        append_sites(table->watch_sites, &table->watch_site_count, PAUSE_MAX_WATCH_SITES,
                     symbols_candidate(symbols, i), i);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(mutex_functions); i++) {
        if (symbols->mutex_functions[i] != NULL) {
            append_sites(table->watch_sites, &table->watch_site_count, PAUSE_MAX_WATCH_SITES,
                         symbols->mutex_functions[i], mutex_functions[i].owner);
        }
    }
}

uint64_t symbols_fill_table(vm_symbols *symbols, pause_table *table, const plan_pause *pauses,
                            unsigned count, uint64_t seed, uint32_t watch) {
    g_assert(count <= PAUSE_MAX_RULES);
    table->seed = seed;
    table->watch = symbols->why_no_pauses == NULL ? watch : WATCH_OFF;
    table->rule_count = count;
    table->rule_site_count = 0;
    memset(table->counts, 0, count * sizeof *table->counts);
    if (watch != WATCH_OFF) {
        size_t candidates = symbols->candidates->len;
        memset((void *)table->seen, 0, candidates * sizeof *table->seen);
        memset((void *)table->watch_hits, 0,
               watch > WATCH_ONCE ? candidates * sizeof *table->watch_hits : 0);
    }
    uint64_t left_out = 0;
    for (unsigned i = 0; i < count; i++) {
        table->rules[i] = pauses[i];
        const vm_function *function = symbols_find(symbols, pauses[i].symbol);
        if (function == NULL || function->safety != FUNCTION_PAUSABLE ||
            !append_sites(table->rule_sites, &table->rule_site_count, PAUSE_MAX_RULE_SITES,
                          function, i)) {
            left_out |= UINT64_C(1) << i;
        }
    }
    return left_out;
}
