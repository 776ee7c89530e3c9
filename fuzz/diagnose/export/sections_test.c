#include "fuzz/diagnose/export/sections.h"

#include "fuzz/diagnose/export/mentions.h"
#include "fuzz/testing/unit.h"

TEST(a_section_has_a_kind_its_words_and_whole_lines) {
    g_autoptr(GPtrArray) all =
        sections_parse("A preface.\n@@ c one two\nint one;\n\nint two;\n\n@@ end\n@@ on X\nlast");
    assert_int_equal(all->len, 3);
    assert_true(section_names(all->pdata[0], "c", "two"));
    assert_false(section_names(all->pdata[0], "on", "two"));
    assert_string_equal(((section *)all->pdata[0])->text, "int one;\n\nint two;\n");
    assert_null(((section *)all->pdata[1])->words[0]);
    assert_string_equal(((section *)all->pdata[1])->text, "");
    assert_string_equal(((section *)all->pdata[2])->text, "last\n");
}

static char *written(const GPtrArray *all) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < all->len; i++) {
        const section *each = all->pdata[i];
        g_autofree char *words = g_strjoinv(" ", each->words);
        g_string_append_printf(text, "@@ %s %s\n%s", each->kind, words, each->text);
    }
    return g_string_free(text, false);
}

TEST(what_is_parsed_from_any_text_reads_back_the_same) {
    static const char *const pieces[] = {"@@ ", "\n@@ ", "\n", " ", "c", "name", "@", "\xff"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned i = 0; i < 2000; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int left = g_rand_int_range(random, 0, 20); left > 0; left--) {
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        }
        g_autoptr(GPtrArray) first = sections_parse(text->str);
        g_autofree char *once = written(first);
        g_autoptr(GPtrArray) second = sections_parse(once);
        g_autofree char *twice = written(second);
        assert_string_equal(once, twice);
    }
}

TEST(only_code_mentions_a_name) {
    g_autoptr(mentions) found = mentions_new();
    mentions_add(found, "lap(x.state, \"forced\", \"the work\"); // test\n", false);
    assert_true(g_hash_table_contains(found->in_c, "lap"));
    assert_true(g_hash_table_contains(found->in_java, "forced"));
    assert_true(g_hash_table_contains(found->in_c, "Java_Test_forced"));
    assert_int_equal(g_hash_table_size(found->in_c), 3); // and x
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_section_has_a_kind_its_words_and_whole_lines),
        cmocka_unit_test(what_is_parsed_from_any_text_reads_back_the_same),
        cmocka_unit_test(only_code_mentions_a_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
