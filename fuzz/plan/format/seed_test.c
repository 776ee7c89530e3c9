#include "fuzz/plan/format/seed.h"

#include "fuzz/plan/format/sample_test.h"

static char *sample_seed(void) {
    plan original = parsed(sample);
    return seed_encode(&original);
}

static void assert_decodes_to(const char *seed, const char *text) {
    plan decoded;
    assert_true(seed_recognise(seed));
    assert_true(seed_decode(seed, &decoded, NULL));
    plan expected = parsed(text);
    g_autofree char *written = plan_text(&expected);
    assert_plan_is(&decoded, written);
}

static void assert_refused_or_same(const char *seed) {
    plan decoded;
    g_autoptr(GError) error = NULL;
    if (seed_decode(seed, &decoded, &error)) {
        assert_plan_is(&decoded, sample);
    } else {
        assert_int_equal(error_status(error), STATUS_USAGE);
    }
}

static void assert_seed_refused(const char *seed, const char *reason) {
    plan decoded;
    g_autoptr(GError) error = NULL;
    assert_false(seed_decode(seed, &decoded, &error));
    assert_contains(error->message, reason);
}

TEST(a_seed_is_one_shell_word_that_gives_its_plan) {
    g_autofree char *seed = sample_seed();
    assert_true(g_regex_match_simple("^jf1-[A-Za-z0-9_-]+$", seed, 0, 0));
    assert_decodes_to(seed, sample);
}

TEST(a_wrapped_seed_is_the_same_seed) {
    g_autofree char *seed = sample_seed();
    for (size_t width = 20; width < 80; width++) {
        g_autoptr(GString) wrapped = g_string_new(NULL);
        for (size_t at = 0; at < strlen(seed); at += width) {
            g_string_append_printf(wrapped, "  %.*s\r\n", (int)width, seed + at);
        }
        assert_decodes_to(wrapped->str, sample);
    }
}

TEST(damage_never_gives_another_plan) {
    g_autofree char *seed = sample_seed();
    for (size_t at = 0; at < strlen(seed); at++) {
        g_autofree char *cut = g_strndup(seed, at);
        assert_seed_refused(cut, "the seed");
        g_autofree char *changed = g_strdup(seed);
        for (int byte = 1; byte <= UINT8_MAX; byte++) {
            changed[at] = (char)byte;
            assert_refused_or_same(changed);
        }
    }
}

// Seeds like these stand in bug reports, so none of them may ever be edited.
TEST(released_seeds_decode_for_ever) {
    assert_decodes_to(
        "jf1-"
        "Qw8aUGZGzunwnG0Mz9qWiLyN0cgBNSsIhSCOBgVywCLaFvjCGFIqQAoMU0hGMseVz0D5Hb2owRlHoHKWlEgyVDBCqe"
        "KTUVMnMGqw1U5G6FUYcgsYuS2KnLPBSR3WODVCbojCtCM1fCE6covBjVgjnC1VihMRAChW5Q",
        sample);
    assert_decodes_to("jf1-G75BAwAT3Mo", "plan 1\n"
                                         "jvm mode=interpreter collector=serial\n"
                                         "capabilities suspend frame_pop\n"
                                         "rounds 100\n"
                                         "worker w0 platform does=tiny\n"
                                         "setup\n"
                                         "  enable FramePop w0\n"
                                         "controller\n"
                                         "  suspend w0\n"
                                         "  notify_frame_pop w0 0\n"
                                         "  resume w0\n"
                                         "  await w0 1ms\n");
    assert_decodes_to("jf1-gwYNrLGCvT2A5FOUxAvNabCch-oxjDYBtnodpWYxBcUi1BNl6M1gzEYbFwAUSG8",
                      "plan 1\n"
                      "flags -XX:+StartAttachListener\n"
                      "worker w0 virtual does=scalar,debuggee\n"
                      "controller\n"
                      "  attach_failing\n"
                      "  follow_references\n"
                      "  step_gate w0 50us\n"
                      "expect vm-crash/SIGSEGV/JvmtiThreadState::\n");
}

TEST(a_seed_carries_no_flag_off_the_list) {
    // Its checksum is right, and its plan has the line `flags -XX:OnError=true`.
    assert_seed_refused("jf1-gwYNrLESYeWf51pUBAyNkqLSVPw-BACU9qo",
                        "'-XX:OnError=true' is not a flag");
}

TEST(a_later_format_asks_for_a_newer_release) {
    assert_true(seed_recognise("jf2-AAAAAAAA"));
    assert_seed_refused("jf2-AAAAAAAA", "newer");
    assert_false(seed_recognise("jf1-folder/plan.txt"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_is_one_shell_word_that_gives_its_plan),
        cmocka_unit_test(a_wrapped_seed_is_the_same_seed),
        cmocka_unit_test(damage_never_gives_another_plan),
        cmocka_unit_test(released_seeds_decode_for_ever),
        cmocka_unit_test(a_seed_carries_no_flag_off_the_list),
        cmocka_unit_test(a_later_format_asks_for_a_newer_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
