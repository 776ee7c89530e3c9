#include "fuzz/report/render/report.h"

#include "fuzz/report/findings/sample.h"
#include "fuzz/report/findings/values.h"
#include "fuzz/report/render/perfetto.h"
#include "fuzz/testing/unit.h"

#include <unistd.h>

#define MARKUP "'\"></pre></title></svg>]]><img src=x>&amp;"

// A known finding, and a new one with markup in each text that comes from outside.
static char *folder_with_markup(void) {
    char *folder = sample_path();
    sample_run(folder, SAMPLE_MISS, "21.0.10", "JDK-1", "seed");
    g_autoptr(finding) example = sample_example("vm-crash/" MARKUP, "25" MARKUP, NULL, "seed");
    example->actual = "actual" MARKUP "\001\uFFFF";
    example->jdk_home = "/path" MARKUP;
    g_ptr_array_add(example->flags, g_strdup(MARKUP));
    interleaving_add(example->interleaving,
                     (lane_span){.lane = interleaving_lane(example->interleaving, "thread" MARKUP),
                                 .text = "step" MARKUP,
                                 .begin = 1100});
    const char output[] = "output" MARKUP "\xFF\0\033[1m the end";
    store *run = store_open(folder, NULL);
    store_count(run, "vm-crash/" MARKUP, "25" MARKUP, NULL, 1);
    g_autoptr(finding) stored = store_add_example(
        run, example, &(store_file){"output.txt", output, sizeof output - 1}, 1, NULL);
    assert_non_null(stored);
    store_close(run);
    return folder;
}

static void note_element(GMarkupParseContext *, const char *name, const char **attributes,
                         const char **values, void *outline, GError **) {
    g_string_append_printf(outline, "\n[%s]", name);
    for (; *attributes != NULL; attributes++, values++) {
        g_string_append_printf(outline, " %s=%s", *attributes, *values);
    }
}

static void note_text(GMarkupParseContext *, const char *text, gsize size, void *outline,
                      GError **) {
    g_string_append_len(outline, text, (gssize)size);
}

// The XML as a parser sees it.
static char *junit_outline(const char *folder, const char *fault) {
    g_autofree char *path = sample_path();
    assert_true(report_write_junit(folder, path, fault, NULL));
    g_autofree char *xml = sample_read(path, NULL);
    assert_true(g_utf8_validate(xml, -1, NULL));
    GString *outline = g_string_new(NULL);
    const GMarkupParser parser = {.start_element = note_element, .text = note_text};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, outline, NULL);
    assert_true(g_markup_parse_context_parse(context, xml, -1, NULL));
    assert_true(g_markup_parse_context_end_parse(context, NULL));
    return g_string_free(outline, false);
}

TEST(only_new_findings_fail_in_junit) {
    g_autofree char *folder = folder_with_markup();
    g_autofree char *outline = junit_outline(folder, NULL);
    assert_contains(outline, "tests=5 failures=1 errors=0 skipped=1");
    assert_contains(outline, "[failure] type=spec message=vm-crash/" MARKUP);
    assert_contains(outline, "actual" MARKUP "\\x01\\uFFFF");
    assert_contains(outline, "KNOWN frame-pop-delivered");
    assert_null(strstr(outline, "[img]"));
}

TEST(a_fault_or_an_empty_run_is_an_error_in_junit) {
    g_autofree char *folder = sample_path();
    g_autofree char *faulty = junit_outline(folder, "no JVM " MARKUP "\xFF");
    assert_contains(faulty, "[error] type=harness message=no JVM " MARKUP);
    store_close(store_open(folder, NULL));
    g_autofree char *empty = junit_outline(folder, NULL);
    assert_contains(empty, "message=Nothing was judged");
}

static char *phases_of(const finding *shown) {
    json_auto_t *trace = perfetto_trace(shown);
    GString *phases = g_string_new(NULL);
    FOR_ITEMS(event, json_object_get(trace, "traceEvents")) {
        g_string_append(phases, field_text(event, "ph"));
    }
    return g_string_free(phases, false);
}

TEST(the_trace_has_tracks_slices_a_suspension_and_an_arrow) {
    g_autoptr(finding) shown = sample_example(SAMPLE_MISS, "25", NULL, "seed");
    g_autofree char *phases = phases_of(shown);
    assert_string_equal(phases, "MMMMiXXXXXbesf");

    // A step that overlaps another on its lane without lying in it gets a track of its own.
    g_array_index(shown->interleaving->steps, lane_span, 4).begin = 1015;
    g_autofree char *overlapping = phases_of(shown);
    assert_string_equal(overlapping, "MMMMiXXXbeXbesf");
}

// What page_probe.html sees of the report in Chromium.
static json_t *probe_page(const char *folder, bool is_dark, unsigned width) {
    g_autofree char *chromium = g_find_program_in_path("chromium");
    if (chromium == NULL) {
        print_message("chromium is not on PATH\n");
        skip();
    }
    assert_true(report_write_html(folder, NULL));
    g_autofree char *probe = g_build_filename(folder, "probe.html", NULL);
    g_autofree char *source = sample_read("fuzz/report/render", "page_probe.html");
    assert_true(g_file_set_contents(probe, source, -1, NULL));
    g_autofree char *address = g_strdup_printf("file://%s#%u", probe, width);
    g_autofree char *home = sample_path();
    g_autofree char *profile = g_strconcat("--user-data-dir=", home, NULL);
    char *command[] = {"chromium",
                       "--headless",
                       "--disable-gpu",
                       "--disable-quic",
                       "--no-first-run",
                       "--disable-background-networking",
                       "--disable-component-update",
                       "--disable-sync",
                       "--allow-file-access-from-files",
                       "--dump-dom",
                       profile,
                       is_dark ? "--blink-settings=preferredColorScheme=0"
                               : "--blink-settings=preferredColorScheme=1",
                       address,
                       geteuid() == 0 ? "--no-sandbox" : NULL,
                       NULL};
    g_auto(GStrv) environment =
        g_environ_setenv(g_get_environ(), "HOME", g_getenv("TEST_TMPDIR"), true);
    g_autofree char *dom = NULL;
    g_autofree char *log = NULL;
    assert_true(g_spawn_sync(NULL, command, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &dom,
                             &log, NULL, NULL));
    const char *answer = strstr(dom, "<output>");
    if (answer == NULL) {
        fail_msg("Chromium gave no page:\n%s", log);
        return NULL;
    }
    answer += strlen("<output>");
    g_autofree char *json = g_uri_unescape_segment(answer, strchr(answer, '<'), NULL);
    return json_loads(json, 0, NULL);
}

TEST(the_page_reads_well_in_a_browser) {
    g_autofree char *folder = folder_with_markup();
    for (int is_dark = 0; is_dark < 2; is_dark++) {
        json_auto_t *page = probe_page(folder, is_dark, 420);
        const char *text = field_text(page, "text");
        assert_string_equal(field_text(page, "cards"), "card new,card known");
        assert_int_equal(field_integer(page, "lanes"), 4 + 3);
        assert_int_equal(field_integer(page, "charts"), 2);
        assert_int_equal(field_integer(page, "loaders"), 0);
        assert_int_equal(field_integer(page, "overflow"), 0);
        assert_int_equal(json_is_true(json_object_get(page, "dark")), is_dark);
        assert_true(field_number(page, "contrast") >= 4.5);
        assert_contains(text, "thread" MARKUP);
        assert_contains(text, "step" MARKUP);
        assert_contains(text, "output" MARKUP "\uFFFD\uFFFD\\x1B[1m the end");
        assert_contains(text, "JvmtiEventControllerPrivate::function19");
        assert_true(json_array_size(json_object_get(page, "links")) >= 6);
        FOR_ITEMS(link, json_object_get(page, "links")) {
            g_free(sample_read(folder, value_text(link)));
        }
    }
}

// Twenty findings that are the same, and one that has regressed.
static char *folder_of_comparison(void) {
    char *folder = sample_path();
    store *run = store_open(folder, NULL);
    for (int i = 0; i <= 20; i++) {
        g_autofree char *signature = g_strdup_printf("%s/%d", SAMPLE_MISS, i);
        g_autoptr(finding) example = sample_example(signature, "25#1", NULL, "seed");
        g_autoptr(finding) stored = sample_store(run, example, 1, NULL);
        measured_change change = {i == 9 ? CHANGE_REGRESSED : CHANGE_SAME, {{7, 70}}};
        store_set_comparison(run, signature, "25#1", change, NULL);
    }
    json_auto_t *totals = sample_totals("25#1", 10, 1, 2);
    json_auto_t *more = json_pack("{s:[{s:s, s:s}], s:{s:{s:s}, s:{s:s}}}", "compared", "new",
                                  "25#1", "baseline", "25#2 (baseline)", "jdks", "25#1", "version",
                                  "25+36-tonight", "25#2 (baseline)", "version", "25+35");
    fields_add(totals, more);
    assert_true(store_checkpoint(run, totals, NULL));
    store_close(run);
    return folder;
}

TEST(the_first_screen_has_the_builds_the_verdict_and_what_changed) {
    g_autofree char *folder = folder_of_comparison();
    json_auto_t *page = probe_page(folder, false, 1280);
    const char *const parts[] = {"1 regressed, 20 same|", "25|25+36-tonight", "25 (baseline)|25+35",
                                 ("|regressed|" SAMPLE_MISS "/9"), "7 of 70, 10%"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        assert_contains(field_text(page, "top"), parts[i]);
    }
    assert_true(field_number(page, "contrast") >= 4.5);
    g_autofree char *outline = junit_outline(folder, NULL);
    assert_contains(outline, "[failure] type=spec message=" SAMPLE_MISS "/9");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_new_findings_fail_in_junit),
        cmocka_unit_test(a_fault_or_an_empty_run_is_an_error_in_junit),
        cmocka_unit_test(the_trace_has_tracks_slices_a_suspension_and_an_arrow),
        cmocka_unit_test(the_page_reads_well_in_a_browser),
        cmocka_unit_test(the_first_screen_has_the_builds_the_verdict_and_what_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
