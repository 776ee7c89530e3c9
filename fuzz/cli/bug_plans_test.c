// Every plan of corpus/bugs shows its bug, under a label, on a JDK that has it.
#include "fuzz/testing/command.h"

#include <glob.h>

// Any other plan runs on 25.
static const char *const jdks[][2] = {
    {"breakpoint-in-old-version", "8"},
    {"code-before-prepare", "22"},
    {"count-at-exit", "8"},
    {"dump-deadlock", "11"},
    {"empty-virtual-stack", "22"},
    {"enable-while-attaching", "20"},
    {"excepted-suspended", "22"},
    {"exit-blocks-safepoint", "26"},
    {"frame-pop-osr", "27"},
    {"list-invalid-thread", "8"},
    {"local-of-running", "11"},
    {"lost-entered", "27"},
    {"lost-platform-resume", "24"},
    {"monitor-usage", "21.0.10"},
    {"paired-field-read", "8"},
    {"pop-in-frame-pop", "24"},
    {"refused-while-suspended", "21.0.10"},
    {"request-unsuspended", "21.0.10"},
    {"return-while-blocked", "24"},
    {"return-while-parking", "24"},
    {"safepoint-deadlock", "11"},
    {"stale-method-id", "21.0.2"},
    {"stays-compiled", "21.0.10"},
    {"stub-without-collector", "8"},
    {"suspend-at-exit", "8"},
    {"suspend-misses-native", "8"},
    {"throw-while-suspended", "24"},
    {"virtual-state-bits", "21.0.10"},
};

static void shows_its_bug(void **state) {
    const char *path = *state;
    const char *version = "25";
    for (size_t i = 0; i < G_N_ELEMENTS(jdks); i++) {
        version = g_str_has_suffix(path, g_strconcat("/", jdks[i][0], ".plan", NULL)) ? jdks[i][1]
                                                                                      : version;
    }
    outcome replay = jvmti_fuzz("replay %s --json --duration 200s --jdk %s", project_file(path),
                                jdk_home(version));
    assert_status(replay, 1);
    if (text_of(json_object_get(replay.json, "finding"), "known") == NULL) {
        fail_msg("the known list does not label it:\n%s", replay.out);
    }
}

int main(void) {
    glob_t plans;
    if (glob("corpus/bugs/*.plan", 0, NULL, &plans) != 0) {
        return 1;
    }
    struct CMUnitTest *tests = g_new0(struct CMUnitTest, plans.gl_pathc);
    for (size_t i = 0; i < plans.gl_pathc; i++) {
        tests[i] = (struct CMUnitTest){plans.gl_pathv[i], shows_its_bug,
                                       .initial_state = plans.gl_pathv[i]};
    }
    return _cmocka_run_group_tests("tests", tests, plans.gl_pathc, NULL, NULL);
}
