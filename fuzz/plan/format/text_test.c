#include "fuzz/plan/format/sample_test.h"

#include "fuzz/plan/format/tables.h"

#define WORKER "plan 2\nworker w0 platform does=tiny\n"

static void assert_refused(const char *text, const char *where, const char *what) {
    plan result;
    g_autoptr(GError) error = NULL;
    if (plan_parse(text, &result, &error)) {
        fail_msg("accepted:\n%s", text);
    }
    assert_int_equal(error_status(error), STATUS_USAGE);
    assert_contains(error->message, where);
    assert_contains(error->message, what);
}

TEST(every_kind_of_line_is_read_and_written) {
    plan read = parsed(sample);
    assert_plan_is(&read, sample);
    assert_int_equal(read.workers[0].behaviours, DOES(TINY) | DOES(THROW));
    assert_int_equal(read.scripts[1].steps[2].thread, FIRST_CARRIER + 1);
    assert_int_equal(read.scripts[1].steps[3].value, 1000 * 1000);
    assert_int_equal(read.pauses[1].after, 1);
    plan confined = parsed(WORKER "jvm cores=1\n");
    g_autofree char *text = plan_text(&confined);
    assert_contains(text, " cores=1\n");
}

TEST(a_pasted_plan_is_the_same_plan) {
    const char *line_breaks[] = {"\r\n",
                                 "\r",
                                 "\n\n \t\n",
                                 " # a comment\n# and another\n",
                                 "\t \n\t",
                                 "\n2026-03-04T05:06:07.1234567Z ",
                                 "\x1b[0m\n\x1b[1;31m"};
    for (size_t i = 0; i < G_N_ELEMENTS(line_breaks); i++) {
        g_autoptr(GString) text = g_string_new(sample);
        g_string_replace(text, "\n", line_breaks[i], 0);
        g_string_prepend(text, "\xEF\xBB\xBF");
        plan read = parsed(text->str);
        assert_plan_is(&read, sample);
    }
}

TEST(an_error_names_its_line_and_value) {
    const char *cases[][2] = {
        {"jvm mode=fast", "'fast'"},
        {"jvm heap=1g", "'heap'"},
        {"jvm carriers=0", "'0'"},
        {"jvm cores=2", "'2'"},
        {"flags -Xbatch -XX:+UseLargePages", "'-XX:+UseLargePages'"},
        {"capabilities flying", "'flying'"},
        {"rounds -1", "'-1'"},
        {"rounds 4294967297", "'4294967297'"},
        {"rounds", "a number is missing"},
        {"wild west", "'west'"},
        {"warmup soon", "soon"},
        {"worker w5 platform does=tiny", "'w5'"},
        {"worker w1 green does=tiny", "'green'"},
        {"worker w1 virtual does=tiny,nap", "'nap'"},
        {"on Tuesday", "'Tuesday'"},
        {"on Hook every=0", "'0'"},
        {"pause f 21ms", "'21ms'"},
        {"pause f 1ms until=never", "'never'"},
        {"expect caf\xC3\xA9", "the signature"},
        {"suspnd w0", "'suspnd'"},
        {"suspend w1", "w1"},
        {"suspend all", "all"},
        {"suspend self", "'self'"},
        {"upcall", "upcall"},
        {"enable ThreadStart w0", "ThreadStart"},
        {"notify_frame_pop w0 256", "'256'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strconcat(WORKER "\ncontroller\n", cases[i][0], "\nexits\n", NULL);
        assert_refused(text, "line 5: ", cases[i][1]);
    }
    assert_refused("# no header\nrounds 1\n", "line 2: ", "'plan 2'");
    assert_refused("plan 3\n", "line 1: ", "newer");
    assert_refused(WORKER "suspend w0\n", "line 3: ", "suspend");
}

TEST(a_fault_of_the_whole_plan_names_its_part) {
    assert_refused("# nothing\n", "plan", "empty");
    assert_refused("plan 2\n", "no worker", "does=tiny");
    assert_refused("plan 2\nworker w0 platform\n", "w0", "does=");
    assert_refused("plan 2\nworker w0 virtual does=tiny begins=reserved\n", "w0", "reserve=");
    assert_refused(WORKER "on Hook\non Hook\n", "two", "on Hook");
    assert_refused(WORKER "pause f 1ms after=1\n", "pause 1", "after=1");
}

static void assert_limit(const char *start, const char *repeated, unsigned limit) {
    g_autoptr(GString) text = g_string_new(start);
    for (unsigned i = 0; i < limit; i++) {
        g_string_append(text, repeated);
    }
    parsed(text->str);
    g_autofree char *number = g_strdup_printf(" %u", limit);
    assert_refused(g_string_append(text, repeated)->str, "", number);
}

TEST(each_limit_is_exact_and_stated) {
    assert_limit(WORKER, "setup\n", MAX_SCRIPTS);
    assert_limit(WORKER, "controller\n", MAX_CONTROLLERS);
    assert_limit(WORKER, "pause f 1ms\n", MAX_PAUSES);
    assert_limit(WORKER "setup\n", "force_gc\n", MAX_STEPS);
    assert_limit(WORKER "expect ", "x", MAX_SIGNATURE - 1);
}

TEST(a_damaged_plan_is_refused_or_reads_back_the_same) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) text = g_string_new(sample);
        int place = g_rand_int_range(random, 0, sizeof sample - 8);
        g_string_erase(text, place, g_rand_int_range(random, 0, 8));
        g_string_insert_len(text, place, sample + g_rand_int_range(random, 0, sizeof sample - 8),
                            g_rand_int_range(random, 0, 8));
        plan read;
        g_autoptr(GError) error = NULL;
        if (plan_parse(text->str, &read, &error)) {
            g_autofree char *written = plan_text(&read);
            plan again = parsed(written);
            assert_plan_is(&again, written);
        } else {
            assert_int_equal(error_status(error), STATUS_USAGE);
        }
    }
}

TEST(a_scope_is_left_out_where_it_could_deadlock) {
    static const struct {
        bool is_virtual;
        wide_set kept;
        wide_set left_out;
    } cases[] = {
        {false, DOES(PARK) | ALL_SCOPES, 0},
        {true, DOES(PARK) | (ALL_SCOPES & ~DOES(IN_JNI_MONITOR)), DOES(IN_JNI_MONITOR)},
        {false, DOES(WAIT) | DOES(IN_LOCK) | DOES(IN_NATIVE), DOES(IN_INITIALIZER)},
        {true, DOES(WAIT) | DOES(IN_LOCK), DOES(IN_NATIVE)},
        {false, DOES(SPAWN) | DOES(IN_HANDLE), DOES(IN_MONITOR) | DOES(IN_NATIVE)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        plan_worker worker = {.is_virtual = cases[i].is_virtual,
                              .behaviours = cases[i].kept | cases[i].left_out};
        assert_true(worker_program(&worker) == cases[i].kept);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_line_is_read_and_written),
        cmocka_unit_test(a_pasted_plan_is_the_same_plan),
        cmocka_unit_test(an_error_names_its_line_and_value),
        cmocka_unit_test(a_fault_of_the_whole_plan_names_its_part),
        cmocka_unit_test(each_limit_is_exact_and_stated),
        cmocka_unit_test(a_damaged_plan_is_refused_or_reads_back_the_same),
        cmocka_unit_test(a_scope_is_left_out_where_it_could_deadlock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
