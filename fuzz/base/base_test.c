#include "fuzz/base/duration.h"
#include "fuzz/base/error.h"
#include "fuzz/base/rate.h"
#include "fuzz/base/resources.h"
#include "fuzz/base/text.h"
#include "fuzz/base/version.h"
#include "fuzz/testing/unit.h"

TEST(durations_are_read_as_people_write_them) {
    int64_t duration = 0;
    assert_true(duration_parse("1.5s", &duration, NULL));
    assert_int_equal(duration, 1500 * MILLISECOND);
    assert_true(duration_parse("2d", &duration, NULL));
    assert_int_equal(duration, 172800 * SECOND);
    const char *wrong[] = {"", "10", "s", "-1s", " 1s", "1e3s", "0x1d", "infs", "1.2.3s", "3651d"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        g_autoptr(GError) error = NULL;
        assert_false(duration_parse(wrong[i], &duration, &error));
        assert_contains(error->message, wrong[i]);
        assert_int_equal(error_status(error), STATUS_USAGE);
    }
}

TEST(a_written_duration_reads_back_the_same) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 10000; round++) {
        uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
        int64_t duration = (int64_t)(bits >> g_rand_int_range(random, 6, 64));
        int64_t unit = round % 2 == 0 ? 1 : MILLISECOND;
        duration -= duration % unit;
        g_autoptr(GString) text = g_string_new(NULL);
        duration_append(text, duration);
        int64_t again = -1;
        assert_true(duration_parse(text->str, &again, NULL));
        assert_int_equal(again, duration);
    }
}

TEST(versions_are_read_in_both_notations) {
    const char *cases[][2] = {{"21.0.10+7-LTS", "21.0.10"}, {"1.8.0_472-b08", "8u472"},
                              {"8u472", "8u472"},           {"8.0_472", "8u472"},
                              {"26-ea+3", "26.0.0"},        {"17.0.4.1", "17.0.4"}};
    jdk_version version;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_true(jdk_version_parse(cases[i][0], &version));
        g_autofree char *text = jdk_version_text(version);
        assert_string_equal(text, cases[i][1]);
    }
    assert_false(jdk_version_parse("jdk", &version));
    assert_false(jdk_version_parse("", &version));
    assert_true(jdk_version_compare((jdk_version){8, 472}, (jdk_version){11, 0}) < 0);
    assert_true(jdk_version_compare((jdk_version){21, 10}, (jdk_version){21, 2}) > 0);
}

TEST(the_interval_is_wilsons) {
    rate_interval some = rate_interval_of(5, 200);
    assert_int_equal((int)(some.low * 10000), 107);
    assert_int_equal((int)(some.high * 10000), 571);
    assert_true(rate_interval_of(0, 200).low == 0 && rate_interval_of(200, 200).high == 1);
    assert_true(rate_interval_of(0, 0).low == 0 && rate_interval_of(0, 0).high == 1);
}

TEST(a_line_loses_only_what_was_added_to_it) {
    const char *cases[][2] = {
        {"\xEF\xBB\xBF\033[1;31mtext\033[0m\r\n", "text"},
        {"\033[31mtext\033(B\033[m", "text"},
        {"text\033[", "text"},
        {"2026-03-20T03:10:03.6460000Z \ttext", "\ttext"},
        {"2026-03-20T03:10:03Z \xEF\xBB\xBFtext", "text"},
        {"[2026-03-20 03:10:03,646] text", "text"},
        {"2026/03/20 03:10:03 text", "text"},
        {"Mar 20 03:10:03 text", "text"},
        {"Fri, 20 Mar 2026 03:10:03 GMT text", "text"},
        {"17:04:10 text", "text"},
        {"[17:04:10 text]", "[17:04:10 text]"},
        {"text 17:04:10", "text 17:04:10"},
        {"", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *line = g_strdup(cases[i][0]);
        assert_string_equal(text_clean_line(line), cases[i][1]);
    }
}

// The text that is read from a file with these bytes, or the error.
static char *read_back(const char *bytes, size_t length) {
    g_autofree char *path = g_build_filename(g_getenv("TEST_TMPDIR"), "text", NULL);
    assert_true(g_file_set_contents(path, bytes, (gssize)length, NULL));
    g_autoptr(GError) error = NULL;
    char *text = text_read_file(path, "plan", 4, &error);
    return text != NULL ? text : g_strdup(error->message);
}

TEST(a_file_is_text_of_bounded_size) {
    g_autofree char *mended = read_back("abc\xff", 4);
    assert_string_equal(mended, "abc\xEF\xBF\xBD");
    g_autofree char *large = read_back("abcde", 5);
    assert_contains(large, "too large for a plan");
    g_autofree char *binary = read_back("a\0b", 3);
    assert_contains(binary, "not UTF-8 text");
    g_autoptr(GError) error = NULL;
    assert_null(text_read_file("/", "plan", 4, &error));
    assert_contains(error->message, "cannot read the plan '/'");
}

TEST(an_error_carries_its_exit_status) {
    g_autoptr(GError) fault = NULL;
    assert_false(fail_fault(&fault, "%d", 7));
    assert_int_equal(error_status(fault), STATUS_FAULT);
    g_autoptr(GError) foreign = g_error_new_literal(G_FILE_ERROR, STATUS_FAULT, "");
    assert_int_equal(error_status(foreign), STATUS_USAGE);
}

TEST(resources_lie_beside_the_bin_folder) {
    g_autofree char *path = resource_path("a/b");
    assert_true(g_path_is_absolute(path) && g_str_has_suffix(path, "/fuzz/lib/jvmti-fuzz/a/b"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(durations_are_read_as_people_write_them),
        cmocka_unit_test(a_written_duration_reads_back_the_same),
        cmocka_unit_test(versions_are_read_in_both_notations),
        cmocka_unit_test(the_interval_is_wilsons),
        cmocka_unit_test(a_line_loses_only_what_was_added_to_it),
        cmocka_unit_test(a_file_is_text_of_bounded_size),
        cmocka_unit_test(an_error_carries_its_exit_status),
        cmocka_unit_test(resources_lie_beside_the_bin_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
