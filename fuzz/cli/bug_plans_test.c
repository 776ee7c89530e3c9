// Every plan of corpus/bugs shows its bug, under a label, on a JDK that has it.
#include "fuzz/testing/command.h"
#include "fuzz/testing/plan_jdks.h"

#include <glob.h>

static void shows_its_bug(void **state) {
    const char *path = *state;
    outcome replay = jvmti_fuzz("replay %s --json --duration 200s --jdk %s", project_file(path),
                                jdk_home(jdk_showing(path)));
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
