// A JDK on which each plan of the corpus shows the bug that it expects.
#pragma once

#include <string.h>

static inline const char *jdk_showing(const char *plan_path) {
    static const char *const jdks[][2] = {
        {"attach/01-failing-agent.plan", "11.0.30"},
        {"attach/02-late-controller.plan", "21.0.0"},
        {"bugs/breakpoint-in-old-version.plan", "8.0.472"},
        {"bugs/code-before-prepare.plan", "22.0.1"},
        {"bugs/count-at-exit.plan", "8.0.472"},
        {"bugs/dump-deadlock.plan", "11.0.30"},
        {"bugs/empty-virtual-stack.plan", "22.0.1"},
        {"bugs/enable-while-attaching.plan", "20.0.2"},
        {"bugs/excepted-suspended.plan", "22.0.1"},
        {"bugs/exit-blocks-safepoint.plan", "26"},
        {"bugs/frame-pop-osr.plan", "27"},
        {"bugs/frame-pop-unmounted.plan", "27"},
        {"bugs/height-above-native.plan", "28"},
        {"bugs/interp-only-unmounted.plan", "26"},
        {"bugs/return-spoils-profile.plan", "28"},
        {"bugs/list-invalid-thread.plan", "8.0.472"},
        {"bugs/local-of-running.plan", "11.0.30"},
        {"bugs/lost-entered.plan", "27"},
        {"bugs/lost-platform-resume.plan", "24.0.2"},
        {"bugs/monitor-usage.plan", "21.0.10"},
        {"bugs/paired-field-read.plan", "8.0.472"},
        {"bugs/pop-in-frame-pop.plan", "24.0.2"},
        {"bugs/refused-while-suspended.plan", "21.0.10"},
        {"bugs/request-unsuspended.plan", "21.0.10"},
        {"bugs/return-while-blocked.plan", "24.0.2"},
        {"bugs/return-while-parking.plan", "24.0.2"},
        {"bugs/safepoint-deadlock.plan", "11.0.30"},
        {"bugs/stale-method-id.plan", "21.0.2"},
        {"bugs/stays-compiled.plan", "21.0.10"},
        {"bugs/stub-without-collector.plan", "8.0.472"},
        {"bugs/suspend-at-exit.plan", "8.0.472"},
        {"bugs/suspend-misses-native.plan", "8.0.472"},
        {"bugs/throw-while-suspended.plan", "24.0.2"},
        {"bugs/virtual-state-bits.plan", "21.0.10"},
        {"frame_pop/01-returning-frames.plan", "21.0.10"},
        {"frame_pop/03-disabled-while-exiting.plan", "8.0.472"},
        {"heap/01-scalars-on-platform-thread.plan", "11.0.30"},
        {"suspend/02-step-gate-on-waking-threads.plan", "23.0.2"},
        {"suspend/03-stepping-carriers.plan", "22.0.1"},
        {"suspend/04-self-suspension.plan", "24.0.2"},
        {"suspend/05-suspended-inspector.plan", "21.0.10"},
    };
    for (size_t i = 0; i < sizeof jdks / sizeof *jdks; i++) {
        if (strstr(plan_path, jdks[i][0]) != NULL) {
            return jdks[i][1];
        }
    }
    return "25.0.2";
}
