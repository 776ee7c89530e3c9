// Each catalogued bug is found on a real JDK that has it. A run stops at its first sight of the
// bug, so the budgets are far above what one needs.
#include "fuzz/testing/command.h"

typedef struct {
    const char *bug;
    const char *target;
    const char *jdk;
} sighting;

static void is_found(void **state) {
    const sighting *wanted = *state;
    outcome run = jvmti_fuzz("run %s --json --until %s --duration 200s --jdk %s", wanted->target,
                             wanted->bug, jdk_home(wanted->jdk));
    if (finding_with(run.json, "known", wanted->bug) == NULL) {
        fail_msg("not found:\n%s", run.err);
    }
}

#define FOUND(bug, target, jdk)                                                                    \
    {                                                                                              \
        bug " on " jdk, is_found, NULL, NULL, &(sighting) {                                        \
            bug, target, jdk                                                                       \
        }                                                                                          \
    }

// Each plan of the corpus is judged on a JDK that has the fix, and shows nothing there.
static void is_absent(void **state) {
    const sighting *wanted = *state;
    assert_status(jvmti_fuzz("replay %s --duration 1s --jdk %s", project_file(wanted->target),
                             jdk_home(wanted->jdk)),
                  0);
}

#define ABSENT(invariant, plan, jdk)                                                               \
    {                                                                                              \
        invariant " not on " jdk, is_absent, NULL, NULL, &(sighting) {                             \
            invariant, "corpus/" plan ".plan", jdk                                                 \
        }                                                                                          \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        FOUND("JDK-8340698", "frame_pop", "8"),
        FOUND("JDK-8340698", "frame_pop", "11"),
        FOUND("JDK-8340698", "frame_pop", "17"),
        FOUND("JDK-8340698", "frame_pop", "21.0.10"),
        FOUND("JDK-8340698", "frame_pop", "23"),
        FOUND("frame-pop-unwind", "frame_pop", "25"),
        FOUND("JDK-8187289", "frame_pop", "8"),
        FOUND("JDK-8365937", "frame_pop", "25"),
        FOUND("JDK-8365192", "mixed", "25"),
        FOUND("JDK-8366659", "suspend", "25"),
        FOUND("JDK-8316397", "suspend", "24"),
        FOUND("JDK-8311177", "suspend", "22"),
        FOUND("JDK-8316682", "suspend", "24"),
        FOUND("JDK-8311218", "suspend", "21.0.10"),
        FOUND("JDK-8252657", "attach", "11"),
        FOUND("JDK-8312174", "attach", "21.0.0"),
        FOUND("JDK-8355631", "attach", "25"),
        FOUND("JDK-8230956", "heap", "11"),
        FOUND("JDK-8264699", "heap", "25"),
        ABSENT("frame-pop-delivered", "frame_pop/01-returning-frames", "24"),
        ABSENT("frame-pop-delivered", "frame_pop/01-returning-frames", "25"),
        ABSENT("frame-pop-disabled-consumed", "frame_pop/03-disabled-while-exiting", "25"),
        ABSENT("suspend-no-new-step", "suspend/02-step-gate-on-waking-threads", "25"),
        ABSENT("attach-failure-unmaps", "attach/01-failing-agent", "17"),
        ABSENT("attach-sees-existing", "attach/02-late-controller", "21.0.2"),
        ABSENT("heap-sees-live-locals", "heap/01-scalars-on-platform-thread", "17"),
        ABSENT("resume-progress", "suspend/04-self-suspension", "28"),
        ABSENT("vm-hang", "suspend/05-suspended-inspector", "28"),
        ABSENT("frame-pop-exception-flag", "frame_pop/04-upcall-while-unwinding", "26"),
        ABSENT("monitor-progress", "suspend/01-notified-waiters", "27"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
