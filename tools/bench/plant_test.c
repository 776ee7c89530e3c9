// Faults in a real JVM, each against the plan of the corpus that is to show it.
#include "tools/bench/plant.h"

#include "fuzz/testing/command.h"
#include "tools/bench/faults.h"

TEST(a_planted_fault_shows_in_its_plan) {
    g_autofree char *home = jdk_with_own_vm("25", "cp libjvm.so stock.so");
    g_autofree char *stock = g_build_filename(home, "lib/server/stock.so", NULL);
    g_autofree char *planted = g_build_filename(home, "lib/server/libjvm.so", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autoptr(GBytes) library = plant_fault(stock, faults[i].function, faults[i].one_in);
        assert_non_null(library);
        assert_true(g_file_set_contents(planted, g_bytes_get_data(library, NULL),
                                        (gssize)g_bytes_get_size(library), NULL));
        g_autofree char *path = g_strdup_printf("corpus/%s.plan", faults[i].plan);
        g_autofree char *steps = NULL;
        assert_true(g_file_get_contents(path, &steps, NULL, NULL));
        g_autofree char *text = faults[i].signature == NULL
                                    ? g_strdup(steps)
                                    : g_strdup_printf("%sexpect %s\n", steps, faults[i].signature);
        print_message("%s\n", faults[i].function);
        assert_status(
            jvmti_fuzz("replay %s --duration 60s --jdk %s", new_file("a.plan", text), home), 1);
    }
}

TEST(a_function_that_the_library_lacks_cannot_be_planted) {
    assert_null(plant_fault("/proc/self/exe", "JvmtiExport::post_thread_end", 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_planted_fault_shows_in_its_plan),
        cmocka_unit_test(a_function_that_the_library_lacks_cannot_be_planted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
