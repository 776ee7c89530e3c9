#include "fuzz/run/symbols/symbols.h"

#include "fuzz/run/symbols/test_jdks.h"

#include <elf.h>

static pause_table table;

static void candidates_are_sorted_and_all_fit_a_table(void **version) {
    g_autoptr(vm_symbols) symbols = symbols_open(test_libjvm(*version));
    assert_null(symbols_why_no_pauses(symbols));
    unsigned count = symbols_candidate_count(symbols);
    assert_true(count > 1000 && count < PAUSE_MAX_CANDIDATES);
    unsigned sites = 0;
    for (unsigned i = 0; i < count; i++) {
        const vm_function *candidate = symbols_candidate(symbols, i);
        assert_true(i == 0 || strcmp(symbols_candidate(symbols, i - 1)->name, candidate->name) < 0);
        assert_ptr_equal(symbols_find(symbols, candidate->name), candidate);
        sites += candidate->sites->len;
    }
    symbols_prepare_table(symbols, &table);
    unsigned of_mutexes = 0;
    for (unsigned i = 0; i < table.watch_site_count && i < PAUSE_MAX_WATCH_SITES; i++) {
        of_mutexes += table.watch_sites[i].owner >= SITE_OF_LOCK;
    }
    assert_true(of_mutexes >= 3);
    assert_int_equal(table.watch_site_count - of_mutexes, sites);
    assert_true(table.crash_site_count > 0);
}

TEST(a_name_stands_for_its_overloads_but_no_cold_part) {
    const char *libjvm = test_libjvm("25");
    g_autoptr(vm_symbols) symbols = symbols_open(libjvm);
    const char *names[] = {"JvmtiThreadState::JvmtiThreadState", "VMError::report_and_die",
                           "JVM_Clone", "os::naked_yield"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        outcome listed = run_program("sh -c \"nm -C '%s' | grep -E ' [tT] %s([(.]|$)' | "
                                     "grep -v cold | cut -c1-16 | sort -u\"",
                                     libjvm, names[i]);
        const GArray *sites = symbols_find(symbols, names[i])->sites;
        assert_int_equal(sites->len, strlen(listed.out) / 17);
        for (unsigned j = 0; j < sites->len; j++) {
            assert_contains(listed.out,
                            g_strdup_printf("%016x", g_array_index(sites, pause_site, j).offset));
        }
    }
}

TEST(missing_and_unsafe_functions_are_left_out) {
    g_autoptr(vm_symbols) symbols = symbols_open(test_libjvm("25"));
    const plan_pause pauses[] = {{.symbol = "JvmtiExport::no_such_function"},
                                 {.symbol = "JvmtiExport::post_single_step"},
                                 {.symbol = "SafepointMechanism::process"},
                                 {.symbol = "JVM_handle_linux_signal"},
                                 {.symbol = ""}};
    table.counts[1].hits = 7;
    assert_int_equal(symbols_fill_table(symbols, &table, pauses, 5, 0, WATCH_OFF), 0x1D);
    assert_int_equal(table.rule_sites[0].owner, 1);
    assert_int_equal(table.counts[1].hits, 0);
    assert_null(symbols_find(symbols, pauses[0].symbol));
    assert_int_equal(symbols_find(symbols, pauses[2].symbol)->safety, FUNCTION_WATCHABLE);
}

static unsigned candidates_in(const char *path, const char *reason) {
    g_autoptr(vm_symbols) symbols = symbols_open(path);
    if (reason != NULL) {
        assert_non_null(symbols_why_no_pauses(symbols));
        assert_contains(symbols_why_no_pauses(symbols), reason);
        assert_null(symbols_find(symbols, "JVM_Clone"));
    }
    return symbols_candidate_count(symbols);
}

TEST(a_stripped_jdk_needs_its_own_debug_file) {
    const char *libjvm = test_libjvm("25");
    char *stripped = g_build_filename(new_folder(), "libjvm.so", NULL);
    char *debug = g_strconcat(stripped, ".symbols", NULL);
    assert_status(run_program("objcopy --only-keep-debug '%s' %s", libjvm, debug), 0);
    assert_status(run_program("objcopy -S -R .gnu_debuglink --add-gnu-debuglink=%s '%s' %s", debug,
                              libjvm, stripped),
                  0);
    assert_int_equal(candidates_in(stripped, NULL), candidates_in(libjvm, NULL));

    // Now it stands for another build's.
    assert_status(run_program("objcopy -R .note.gnu.build-id -R .comment %s", debug), 0);
    assert_int_equal(candidates_in(stripped, "debug symbols"), 0);
}

TEST(a_file_that_is_of_no_use_gives_a_reason) {
    char *bytes = NULL;
    size_t size = 0;
    assert_true(g_file_get_contents(test_libjvm("25"), &bytes, &size, NULL));
    char *path = g_build_filename(new_folder(), "libjvm.so", NULL);
    assert_int_equal(candidates_in(path, "cannot be read"), 0);
    g_file_set_contents(path, bytes, 100000, NULL);
    assert_int_equal(candidates_in(path, path), 0);
    bytes[18] = EM_PPC64; // the machine
    g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    assert_int_equal(candidates_in(path, "is not built for"), 0);
}

TEST(debug_information_gives_the_file_and_line_of_a_function) {
    char *source = new_file("vm.cpp", "static inline int twice(int *n) { return 2 * *n; }\n"
                                      "struct JvmtiExport { static int post(int *n); };\n"
                                      "int JvmtiExport::post(int *n) {\n    return twice(n);\n}\n"
                                      "namespace VMError { void report_and_die() {} }\n");
    char *library = g_strconcat(source, ".so", NULL);
    assert_status(run_program("g++ -g -O2 -shared -fPIC -o %s %s", library, source), 0);
    g_autoptr(vm_symbols) symbols = symbols_open(library);
    int line = 0;
    assert_string_equal(symbols_source_of(symbols, "JvmtiExport::post", &line), source);
    assert_int_equal(line, 3);
    g_autoptr(vm_symbols) without = symbols_open(test_libjvm("25"));
    assert_null(symbols_source_of(without, "JVM_Clone", &line));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_EACH_JDK(candidates_are_sorted_and_all_fit_a_table),
        cmocka_unit_test(a_name_stands_for_its_overloads_but_no_cold_part),
        cmocka_unit_test(missing_and_unsafe_functions_are_left_out),
        cmocka_unit_test(a_stripped_jdk_needs_its_own_debug_file),
        cmocka_unit_test(debug_information_gives_the_file_and_line_of_a_function),
        cmocka_unit_test(a_file_that_is_of_no_use_gives_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
