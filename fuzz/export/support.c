#include "fuzz/export/support.h"

#include "fuzz/base/resources.h"
#include "fuzz/export/program.h"
#include "fuzz/export/slice.h"
#include "fuzz/findings/disk.h"
#include "fuzz/plan/tables.h"

#include <string.h>

#define STANDALONE "agents/standalone/"
#define COPIED                                                                                     \
    "// The parts of jvmti-fuzz that this plan needs, copied unchanged under their paths.\n"

void files_put(GHashTable *files, const char *path, const char *text) {
    g_hash_table_insert(files, g_strdup(path), g_bytes_new(text, strlen(text)));
}

static char *read_source(const char *path, GError **error) {
    g_autofree char *installed = resource_path(path);
    char *text = NULL;
    if (!g_file_get_contents(installed, &text, NULL, NULL)) {
        fail_fault(error, "cannot read '%s'; install jvmti-fuzz again", installed);
    }
    return text;
}

static bool add_source(slice *code, const char *path, GError **error) {
    g_autofree char *text = read_source(path, error);
    if (text != NULL) {
        slice_add(code, path, text);
    }
    return text != NULL;
}

static bool add_folder(slice *code, const char *folder, GError **error) {
    static const char *const not_as_they_are[] = {"build.sh", "old_jvmti.h", "no_pauses.c",
                                                  "no_hang.c", NULL};
    g_autofree char *installed = resource_path(folder);
    g_auto(GStrv) names = disk_list(installed);
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (!g_strv_contains(not_as_they_are, *name) && !add_source(code, path, error)) {
            return false;
        }
    }
    return *names != NULL ||
           fail_fault(error, "'%s' is missing; install jvmti-fuzz again", installed);
}

static bool copy_source(GHashTable *files, const char *folder, const char *name, GError **error) {
    g_autofree char *from = g_build_filename(folder, name, NULL);
    g_autofree char *to = g_build_filename("support", name, NULL);
    g_autofree char *text = read_source(from, error);
    if (text != NULL) {
        files_put(files, to, text);
    }
    return text != NULL;
}

static bool is_installed(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *installed = resource_path(path);
    return g_file_test(installed, G_FILE_TEST_IS_REGULAR);
}

// Copies a class and those that it names, and keeps their native methods. A name that is none of
// the scenarios' classes is ignored.
static bool add_class(GHashTable *files, slice *code, const char *name, GError **error) {
    g_autofree char *file = g_strconcat(name, ".java", NULL);
    g_autofree char *path = g_strconcat("support/", file, NULL);
    const char *folder = is_installed("scenarios", file) ? "scenarios" : "scenarios/behaviours";
    if (g_hash_table_contains(files, path) || !is_installed(folder, file)) {
        return true;
    }
    if (!copy_source(files, folder, file, error)) {
        return false;
    }
    g_autofree char *natives = g_strdup_printf("Java_jvmtifuzz_%s_*", name);
    slice_keep(code, natives);
    gsize size = 0;
    const char *text = g_bytes_get_data(g_hash_table_lookup(files, path), &size);
    g_autoptr(GRegex) words =
        g_regex_new("//[^\n]*|/\\*.*?\\*/|\"[^\"]*\"|\\b([A-Z]\\w*)", G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool added = true;
    for (g_regex_match_full(words, text, (gssize)size, 0, 0, &match, NULL);
         added && g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *other = g_match_info_fetch(match, 1);
        added = other == NULL || add_class(files, code, other, error);
    }
    return added;
}

static bool add_classes(GHashTable *files, slice *code, const plan *wanted, GError **error) {
    // The controller binds the class of Scalar's objects in any JVM that can walk the heap.
    wide_set behaviours =
        (wanted->jvm.capabilities | wanted->jvm.late_capabilities) & CAN(TAGS) ? DOES(SCALAR) : 0;
    for (uint32_t i = 0; i < wanted->worker_count; i++) {
        behaviours |= wanted->workers[i].behaviours;
    }
    bool added = true;
    for (unsigned i = 0; added && i < BEHAVIOUR_COUNT; i++) {
        added = !(behaviours & MEMBER(i)) ||
                add_class(files, code, behaviour_rows[i].class_name, error);
    }
    static const char *const always[] = {"Main", "Stage", "Upcall"};
    for (size_t i = 0; added && i < G_N_ELEMENTS(always); i++) {
        added = add_class(files, code, always[i], error);
    }
    for (unsigned i = 0; added && i < OP_COUNT; i++) {
        const char *name = operation_rows[i].class_name;
        added = name == NULL || !plan_uses(wanted, i) || add_class(files, code, name, error);
    }
    return added;
}

bool support_compares_stacks(const plan *wanted) {
    return g_str_has_prefix(wanted->expect.signature, "vm-hang/");
}

char *support_probes(const plan *wanted) {
    bool fails = wanted->jvm.load == LOAD_FAILING || plan_uses(wanted, OP_ATTACH_FAILING);
    return g_strchomp(g_strconcat(
        plan_uses(wanted, OP_ATTACH) ? "libjvmti_fuzz_probe.so " : "",
        fails ? "libjvmti_fuzz_failing_probe.so " : "",
        plan_uses(wanted, OP_ATTACH_STATIC) ? "libjvmti_fuzz_static_probe.so" : "", NULL));
}

static bool add_probe(GHashTable *files, GError **error) {
    g_autoptr(slice) code = slice_new();
    if (!add_folder(code, "agents/probe", error)) {
        return false;
    }
    slice_keep(code, "*");
    g_autoptr(GString) text = g_string_new(COPIED);
    slice_append_headers(code, text);
    slice_append_sources(code, (const char *const[]){"", NULL}, text);
    files_put(files, "support/probe.c", text->str);
    return true;
}

static void put_sources(GHashTable *files, const slice *code, const char *path,
                        const char *const *prefixes) {
    g_autoptr(GString) text = g_string_new(COPIED "#include \"support.h\"\n");
    slice_append_sources(code, prefixes, text);
    files_put(files, path, text->str);
}

static void put_header(GHashTable *files, const slice *code, const plan *wanted) {
    g_autoptr(GString) text = g_string_new(COPIED "#pragma once\n\n#include \"old_jvmti.h\"\n\n");
    slice_append_headers(code, text);
    g_string_append(text, "\n// ======== generated ========\n\n"
                          "// The steps of reproducer.c again, from which the set-up and the check "
                          "learn what the plan names.\n");
    program_append_steps(text, wanted);
    files_put(files, "support/support.h", text->str);
}

// The table of callbacks would need them all, so the file that holds it is read with fewer rows.
static bool add_callbacks(slice *code, const plan *wanted, GError **error) {
    const char *all = slice_definition(code, "event_bindings");
    if (all == NULL) {
        return fail_fault(error, "the controller's sources have no event_bindings");
    }
    g_autofree char *needed = program_bindings(wanted, all);
    slice_rewrite(code, "event_bindings", needed);
    return true;
}

bool support_add_files(GHashTable *files, const plan *wanted, GError **error) {
    static const char *const folders[] = {"fuzz/plan",         "fuzz/trace",   "fuzz/check",
                                          "agents/controller", "agents/pause", STANDALONE};
    g_autoptr(slice) code = slice_new();
    bool added = add_source(code, "agents/probe/probe.h", error);
    for (size_t i = 0; added && i < G_N_ELEMENTS(folders); i++) {
        added = add_folder(code, folders[i], error);
    }
    if (!added || !add_callbacks(code, wanted, error) ||
        (wanted->pause_count == 0 && !add_source(code, STANDALONE "no_pauses.c", error)) ||
        (!support_compares_stacks(wanted) && !add_source(code, STANDALONE "no_hang.c", error))) {
        return false;
    }
    g_autofree char *program = program_text(wanted);
    files_put(files, "reproducer.c", program);
    slice_add(code, "reproducer.c", program);

    bool is_late = wanted->jvm.load == LOAD_LATE;
    slice_keep(code, "main");
    slice_keep(code, is_late ? "Agent_OnAttach" : "Agent_OnLoad");
    slice_keep(code, "Agent_OnUnload");
    slice_keep(code, "JNI_OnLoad");
    if (wanted->expect.signature[0] == '\0') {
        slice_keep(code, "check_*"); // check_trial names them only through INVARIANTS
    }
    if (!add_classes(files, code, wanted, error)) {
        return false;
    }
    put_header(files, code, wanted);
    put_sources(files, code, "support/agent.c",
                (const char *const[]){"fuzz/plan/", "fuzz/trace/", "agents/controller/",
                                      "agents/pause/", NULL});
    put_sources(files, code, "support/check.c", (const char *const[]){"fuzz/check/", NULL});
    put_sources(files, code, "support/driver.c", (const char *const[]){STANDALONE, NULL});
    g_autofree char *probes = support_probes(wanted);
    return copy_source(files, STANDALONE, "old_jvmti.h", error) &&
           copy_source(files, STANDALONE, "build.sh", error) &&
           (*probes == '\0' || add_probe(files, error));
}

bool support_may_have(const char *name) {
    static const char *const fixed[] = {"support.h", "old_jvmti.h", "agent.c",
                                        "check.c",   "driver.c",    "probe.c",
                                        "build.sh",  SCENARIO_JAR,  NULL};
    return g_strv_contains(fixed, name) || is_installed("scenarios", name) ||
           is_installed("scenarios/behaviours", name);
}
