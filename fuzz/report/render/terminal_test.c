#include "fuzz/report/render/terminal.h"

#include "fuzz/report/findings/sample.h"
#include "fuzz/report/render/columns.h"
#include "fuzz/report/render/report.h"
#include "fuzz/report/render/synopsis.h"
#include "fuzz/testing/unit.h"

static char *printed(const finding *shown) {
    GString *text = g_string_new(NULL);
    terminal_append_finding(text, shown);
    return g_string_free(text, false);
}

TEST(a_finding_tells_its_story) {
    g_autoptr(finding) shown = sample_example(SAMPLE_MISS, "21.0.10", "JDK-1", "1.abc");
    shown->known_description = "a missed event";
    g_autofree char *text = printed(shown);
    assert_contains(text, "KNOWN frame-pop-delivered: violates the specification\n");
    assert_contains(text, "  Actual     The frame returned, and no event came.\n");
    assert_contains(text, "     0.4  SuspendThread(w0) = NONE\n     3.0  |   ");
    assert_contains(text, "  * 13.5  NotifyFramePop(w0, depth 0) =   :\n");
    assert_contains(text, "  ! 71.3                                  is back at height 4");
    assert_contains(text, "  Known bug  JDK-1: a missed event\n");
    assert_contains(text, "  Replay     jvmti-fuzz replay 1.abc --jdk '/usr/lib/jvm/a jdk'\n");
    assert_null(strstr(text, "fresh JVM"));
}

TEST(weaker_findings_say_so) {
    g_autoptr(finding) shown = sample_example("stop-at-most-once/twice", "25", NULL, "1.abc");
    shown->is_specified = false;
    shown->confirmed = CONFIRMATION_FAILED;
    g_autofree char *text = printed(shown);
    assert_contains(text, "NEW stop-at-most-once: unexpected");
    assert_contains(text, "did not come back in a fresh JVM");
    assert_null(strstr(text, "violat"));
}

TEST(the_shell_reads_the_replay_command_as_it_was_meant) {
    const char *const homes[] = {"/a", "/it's $HOME `x` \"*\"", "/a\nb\033[1m\\é'"};
    for (size_t i = 0; i < G_N_ELEMENTS(homes); i++) {
        g_autoptr(finding) shown = finding_new();
        shown->seed = "1.abc";
        shown->jdk_home = homes[i];
        g_autofree char *text = printed(shown);
        g_autofree char *script = g_strconcat("jvmti-fuzz() { printf %s \"$4\"; }; ",
                                              strstr(text, "jvmti-fuzz replay"), NULL);
        g_autofree char *out = NULL;
        assert_true(g_spawn_sync(NULL, (char *[]){"bash", "-c", script, NULL}, NULL,
                                 G_SPAWN_SEARCH_PATH, NULL, NULL, &out, NULL, NULL, NULL));
        assert_string_equal(out, homes[i]);
        assert_string_equal(strchr(script, '\n'), "\n");
    }
}

static json_t *random_text(GRand *random) {
    const char *const pieces[] = {" ",
                                  " ",
                                  "word",
                                  "A::b",
                                  "/",
                                  "\n",
                                  "\t",
                                  "\033[31m",
                                  "漢字",
                                  "é",
                                  "averyveryverylongwordwithnobreakinit"};
    g_autoptr(GString) text = g_string_new(NULL);
    for (int count = g_rand_int_range(random, 0, 25); count > 0; count--) {
        g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    }
    return json_string(text->str);
}

TEST(any_finding_fits_the_terminal) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 200; round++) {
        json_t *lanes = json_array();
        json_t *steps = json_array();
        for (int i = 0; i < round % 7; i++) {
            json_array_append_new(lanes, random_text(random));
        }
        for (int i = 0; i < round % 25; i++) {
            json_array_append_new(steps, json_pack("{s:i, s:o, s:f, s:f}", "lane",
                                                   g_rand_int_range(random, -1, 7), "text",
                                                   random_text(random), "begin_us",
                                                   g_rand_double_range(random, 0, 1e7), "end_us",
                                                   g_rand_double_range(random, 0, 1e7)));
        }
        json_auto_t *value =
            json_pack("{s:o, s:o, s:{s:o, s:o}}", "actual", random_text(random), "signature",
                      random_text(random), "interleaving", "lanes", lanes, "steps", steps);
        g_autoptr(finding) shown = finding_from_json(value);
        g_autofree char *text = printed(shown);
        assert_null(strchr(text, '\033'));
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        for (char **line = lines; *line != NULL; line++) {
            assert_true(columns_of(*line) <= COLUMNS_WIDTH);
        }
    }
}

TEST(the_summary_shows_what_was_proved) {
    g_autofree char *folder = sample_path();
    sample_run(folder, SAMPLE_MISS, "21.0.10", "JDK-1", "a");
    sample_run(folder, SAMPLE_MISS, "25.0.2", NULL, "b");
    g_autoptr(run_summary) summary = report_write_page(folder, NULL);
    g_autoptr(run_summary) empty = summary_new();
    g_autoptr(GString) text = g_string_new(NULL);
    synopsis_append(text, summary, NULL, true);
    assert_contains(text->str, "frame_pop on JDK 21.0.10, 25.0.2: 20 trials in 3.0 s");
    assert_contains(text->str,
                    "  frame-pop-delivered                    2,000             -             6");
    assert_contains(text->str, "Never judged: frame-pop-cleared\n");
    assert_contains(text->str, "Skipped on 21.0.10: ClearAllFramePops\n");
    assert_contains(text->str, "  NEW  " SAMPLE_MISS);
    assert_true(g_str_has_suffix(text->str, "\n1 new finding, 0 known.\n"));
    synopsis_append(g_string_truncate(text, 0), empty, NULL, true);
    assert_contains(text->str, "Nothing was judged");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finding_tells_its_story),
        cmocka_unit_test(weaker_findings_say_so),
        cmocka_unit_test(the_shell_reads_the_replay_command_as_it_was_meant),
        cmocka_unit_test(any_finding_fits_the_terminal),
        cmocka_unit_test(the_summary_shows_what_was_proved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
