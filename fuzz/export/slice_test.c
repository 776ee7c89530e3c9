#include "fuzz/export/slice.h"
#include "fuzz/plan/random.h"
#include "fuzz/testing/unit.h"

static const char header[] = "// Shapes.\n#pragma once\n\n#include <stddef.h>\n\n"
                             "enum {\n    SIDES = 4,\n    CORNERS,\n};\n\n"
                             "typedef struct {\n    shape outline;\n} square;\n\n"
                             "#define UNUSED_MACRO 1\n\n"
                             "int measure(square it);\n\nint area(void);\n";

static const char source[] =
    "#include \"lib/shapes.h\"\n\n"
    "// Doubles.\nstatic int twice(int value) {\n    int result = value;\n\n    return result * "
    "2;\n}\n\n"
    "int area(void) {\n    return UNUSED_MACRO;\n}\n\n"
    "int measure(square it) {\n    // not area()\n    puts(\"area() {\");\n"
    "    return twice(it.outline.area) + CORNERS;\n}\n";

// Keeps `root` of the two files above and of `more`, and returns all that is kept.
static char *cut(const char *root, const char *more) {
    g_autoptr(slice) code = slice_new();
    slice_add(code, "lib/shapes.c", source);
    slice_add(code, "lib/shapes.h", header);
    slice_add(code, "lib/more.c", more);
    slice_keep(code, root);
    GString *text = g_string_new(NULL);
    slice_append_headers(code, text);
    slice_append_sources(code, (const char *const[]){"lib/", NULL}, text);
    return g_string_free(text, false);
}

TEST(what_is_reached_is_copied_whole) {
    g_autofree char *text = cut("measure", "");
    assert_contains(text, "#include <stddef.h>");
    assert_contains(text, "SIDES = 4");
    assert_contains(text, "} square;");
    assert_contains(text, "// Doubles.\nstatic int twice(int value) {\n    int result = value;\n\n"
                          "    return result * 2;\n}\n");
    assert_null(strstr(text, "shapes.h\""));
}

TEST(members_comments_and_strings_reach_nothing) {
    g_autofree char *text = cut("measure", "");
    assert_null(strstr(text, "int area(void) {"));
    assert_null(strstr(text, "UNUSED_MACRO"));
}

TEST(a_later_definition_replaces_an_earlier_one) {
    g_autofree char *text = cut("measure", "int measure(square it) {\n    return 7;\n}\n");
    assert_contains(text, "return 7;");
    assert_null(strstr(text, "twice"));
}

TEST(private_names_stay_apart) {
    g_autofree char *text = cut("measure*", "static int twice(void) {\n    return 2;\n}\n\n"
                                            "int measure_more(void) {\n    return twice();\n}\n");
    assert_contains(text, "more.c ========\n#define twice twice_2\n");
    assert_true(g_str_has_suffix(text, "#undef twice\n"));
}

TEST(a_list_macro_does_not_reach_its_rows) {
    g_autofree char *text = cut("count", "#define ROWS(X) \\\n    X(AREA, area)\n\n"
                                         "int count = ROWS(ONE);\n");
    assert_contains(text, "X(AREA, area)");
    assert_null(strstr(text, "int area(void)"));
}

TEST(any_text_is_split_without_loss) {
    static const char *const pieces[] = {"\n",   "\n\n",   "{", "}",       "(",  ")",
                                         "\"",   "\\",     "'", "//",      "= ", "name",
                                         "enum", "static", ";", "#define "};
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (uint32_t count = random_below(&seed, 40); count > 0; count--) {
            g_string_append(text, pieces[random_below(&seed, G_N_ELEMENTS(pieces))]);
        }
        g_autoptr(chunked_file) file = chunks_parse("any.c", text->str);
        g_autoptr(GString) joined = g_string_new(NULL);
        for (guint j = 0; j < file->chunks->len; j++) {
            g_string_append(joined, ((const chunk *)file->chunks->pdata[j])->text);
        }
        g_string_replace(text, "\n", "", 0);
        g_string_replace(joined, "\n", "", 0);
        assert_string_equal(joined->str, text->str);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_reached_is_copied_whole),
        cmocka_unit_test(members_comments_and_strings_reach_nothing),
        cmocka_unit_test(a_later_definition_replaces_an_earlier_one),
        cmocka_unit_test(private_names_stay_apart),
        cmocka_unit_test(a_list_macro_does_not_reach_its_rows),
        cmocka_unit_test(any_text_is_split_without_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
