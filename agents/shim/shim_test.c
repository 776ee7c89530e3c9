// Every invariant fires on a real JVM. --test_arg=NAME runs one of them.
#include "agents/shim/cases.h"
#include "fuzz/base/error.h"
#include "fuzz/judge/check/verdict.h"
#include "fuzz/plan/format/names.h"
#include "fuzz/testing/command.h"

// Each search ends at its first hit, so only a failure takes this long.
enum {
    BUDGET_MS = 120 * 1000
};

static char *write_plan(const char *folder, const char *name, const char *lines,
                        const char *expect) {
    char *text = g_strdup_printf(
        "plan 2; jvm mode=interpreter collector=serial; capabilities %s; %s; %s %s",
        g_strjoinv(" ", (char **)capability_names), lines, *expect == '\0' ? "" : "expect", expect);
    char *path = g_build_filename(folder, name, NULL);
    assert_true(g_file_set_contents(path, g_strdelimit(text, ";", '\n'), -1, NULL));
    return path;
}

static char *options_for(const char *jdk, const char *fault) {
    return g_strdup_printf("--json --pauses off --jdk '%s' %s", jdk_home(jdk == NULL ? "25" : jdk),
                           fault == NULL ? "" : fault_option(fault));
}

static outcome replay(const breach *row, const char *expect, const char *options, int duration_ms) {
    return jvmti_fuzz("replay '%s' %s --duration %dms",
                      write_plan(new_folder(), "case.plan", row->plan, expect), options,
                      duration_ms);
}

static json_t *find_by_replay(const breach *row) {
    outcome result = replay(row, "", options_for(row->jdk, row->fault), BUDGET_MS);
    assert_status(result, STATUS_FOUND);
    return json_object_get(result.json, "finding");
}

static char *file_of(const char *out, const json_t *finding, const char *name) {
    char *text = NULL;
    assert_true(g_file_get_contents(
        g_build_filename(out, "findings", text_of(finding, "id"), name, NULL), &text, NULL, NULL));
    return text;
}

// The run must outlive the JVM that it loses, and go on to the bug of its second plan.
static json_t *find_by_run(const breach *row, const char *invariant) {
    char *corpus = new_folder();
    char *out = new_folder();
    write_plan(corpus, "1.plan", row->plan, "");
    write_plan(corpus, "2.plan", breaches[INVARIANT_NOTHING_DURING_VMDEATH].plan, "");
    outcome result = jvmti_fuzz(
        "run mixed %s --jobs 1 --corpus '%s' --out '%s' --until JDK-8355631 --duration %dms",
        options_for(row->jdk, row->fault), corpus, out, BUDGET_MS);
    assert_status(result, STATUS_FOUND);
    assert_non_null(finding_with(result.json, "known", "JDK-8355631"));
    json_t *finding = finding_with(result.json, "invariant", invariant);
    assert_non_null(finding);
    assert_contains(file_of(out, finding, "trace.txt"), "get_frame_count w0");
    for (const char *const *text = row->texts; *text != NULL; text++) {
        assert_contains(file_of(out, finding, row->file), *text);
    }
    return finding;
}

// With `expect`, a replay is clean only if that very invariant was judged.
static void assert_judged_and_clean(const breach *row, const char *signature) {
    outcome result = {.status = STATUS_FAULT};
    for (int duration = 1; result.status == STATUS_FAULT && duration < BUDGET_MS; duration *= 8) {
        result = replay(row, signature, options_for(NULL, NULL), duration);
    }
    assert_status(result, STATUS_CLEAN);
    assert_status(replay(row, "", options_for(NULL, NULL), 1), STATUS_CLEAN);
}

static void invariant_fires(void **state) {
    const breach *row = *state;
    const char *invariant = invariant_rows[row - breaches].name;
    if (row->plan == NULL) {
        fail_msg("%s has no case; add one to agents/shim/cases.c", invariant);
    }
    json_t *finding = row->file == NULL ? find_by_replay(row) : find_by_run(row, invariant);
    if (g_strcmp0(text_of(finding, "invariant"), invariant) != 0) {
        fail_msg("another invariant fired: %s", json_dumps(finding, JSON_INDENT(1)));
    }
    if (!row->never_clean) {
        assert_judged_and_clean(row, text_of(finding, "signature"));
    }
}

int main(int argc, char **argv) {
    struct CMUnitTest tests[INVARIANT_COUNT];
    size_t count = 0;
    for (unsigned i = 0; i < INVARIANT_COUNT; i++) {
        if (invariant_rows[i].needs == NEEDS_COMMAND) {
            continue; // fuzz/cli/program_test.c makes it fire
        }
        tests[count++] = (struct CMUnitTest){.name = invariant_rows[i].name,
                                             .test_func = invariant_fires,
                                             .initial_state = (void *)&breaches[i]};
    }
    if (argc > 1) {
        cmocka_set_test_filter(argv[1]);
    }
    return _cmocka_run_group_tests("tests", tests, count, NULL, NULL);
}
