#include "fuzz/judge/check/verdict.h"
#include "fuzz/testing/unit.h"

#include <glib.h>
#include <stdio.h>

TEST(the_page_has_the_table_of_invariants) {
    g_autoptr(GString) table =
        g_string_new("| Invariant | Level | Needs | Section | What must hold |\n"
                     "|---|---|---|---|---|\n");
    for (const invariant_row *row = invariant_rows; row < invariant_rows + INVARIANT_COUNT; row++) {
        g_string_append_printf(table, "| `%s` | %s | %s | %s | %s |\n", row->name, row->level,
                               evidence_need_names[row->needs], row->section, row->clause);
    }
    g_autofree char *page = NULL;
    assert_true(g_file_get_contents("docs/invariants.md", &page, NULL, NULL));
    if (!g_str_has_suffix(page, table->str)) {
        fputs(table->str, stderr);
        fail_msg("docs/invariants.md must end with the table above");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_has_the_table_of_invariants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
