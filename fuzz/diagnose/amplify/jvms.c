#include "fuzz/diagnose/amplify/jvms.h"

#include "fuzz/judge/crash/libraries.h"

#include <string.h>

static void free_kind(void *data) {
    g_autofree jvm_kind *self = data;
    symbols_free(self->symbols);
    g_ptr_array_unref(self->libraries);
    g_free(self->libjvm);
}

GPtrArray *jvms_new(void) {
    return g_ptr_array_new_with_free_func(free_kind);
}

static bool matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static jvm_kind describe_process(pid_t process) {
    g_autofree char *path = g_strdup_printf("/proc/%d/cmdline", process);
    g_autofree char *words = NULL;
    size_t length = 0;
    g_file_get_contents(path, &words, &length, NULL);
    jvm_kind found = {.name = g_intern_static_string("java"), .takes_breakpoints = true};
    for (size_t at = length == 0 ? 0 : strlen(words) + 1, before = 0; at < length;
         before = at, at += strlen(words + at) + 1) {
        const char *word = words + at;
        found.takes_breakpoints &= !matches("^-agentlib:jdwp|^-Xrunjdwp|classworlds\\.launcher|"
                                            "^org\\.gradle\\.(?:launcher|wrapper)",
                                            word);
        if (*word != '-' && *word != '@' &&
            !matches("^(?:-cp|-classpath|-p|--(?!module$|enable-preview)[^=]+)$", words + before)) {
            // Build tools put a number into the names of their temporary jars.
            g_autoptr(GRegex) rest = g_regex_new(
                "^.*/|[-_]?\\d{4,}[-_\\d]*|^(?:[\\w$]+\\.)+(?!jar$|java$)(?=[\\w$]+$)|[^\\w.$-]",
                G_REGEX_RAW, 0, NULL);
            g_autofree char *name = g_regex_replace_literal(rest, word, -1, 0, "", 0, NULL);
            found.name = g_intern_string(name);
            break;
        }
    }
    return found;
}

static void read_symbols(jvm_kind *self) {
    g_clear_pointer(&self->symbols, symbols_free);
    self->symbols = symbols_open(self->libjvm);
    for (self->libraries_read = 0; self->libraries_read < self->libraries->len;) {
        symbols_add_agent(self->symbols, self->libraries->pdata[self->libraries_read++]);
    }
}

unsigned jvms_identify(GPtrArray *kinds, pid_t process, const char *libjvm) {
    jvm_kind found = describe_process(process);
    for (unsigned i = 0; i < kinds->len; i++) {
        const jvm_kind *kind = kinds->pdata[i];
        if (kind->name == found.name && kind->takes_breakpoints == found.takes_breakpoints &&
            g_str_equal(kind->libjvm, libjvm)) {
            return i;
        }
    }
    found.libjvm = g_strdup(libjvm);
    found.libraries = g_ptr_array_new_with_free_func(g_free);
    read_symbols(&found);
    g_ptr_array_add(kinds, g_memdup2(&found, sizeof found));
    return kinds->len - 1;
}

static bool is_tests_own(const char *path) {
    g_autofree char *file = g_path_get_basename(path);
    g_autoptr(GMappedFile) content =
        library_owner_of(file) == LIBRARY_FOREIGN && !g_str_equal(file, "libamplify.so")
            ? g_mapped_file_new(path, false, NULL)
            : NULL;
    bool has_entry = false;
    for (const char *const *entry = (const char *[]){"Java_", "JNI_OnLoad", "Agent_On", NULL};
         content != NULL && *entry != NULL; entry++) {
        has_entry |= memmem(g_mapped_file_get_contents(content), g_mapped_file_get_length(content),
                            *entry, strlen(*entry)) != NULL;
    }
    return has_entry;
}

void jvms_learn_libraries(jvm_kind *self, const amplify_table *table) {
    for (uint32_t i = 0; i < MIN(table->library_count, MAX_LISTED_LIBRARIES); i++) {
        g_autofree char *path = g_strndup(table->libraries[i], PATH_MAX - 1);
        if (self->libraries->len < MAX_AGENTS && is_tests_own(path) &&
            !g_ptr_array_find_with_equal_func(self->libraries, path, g_str_equal, NULL)) {
            g_ptr_array_add(self->libraries, g_steal_pointer(&path));
        }
    }
    if (self->libraries->len > self->libraries_read) {
        read_symbols(self);
    }
}
