cc_library(
    name = "janitor",
    srcs = ["janitor.c"],
    hdrs = ["janitor.h"],
    visibility = [
        "//fuzz:__subpackages__",
        "//tools/bench:__pkg__",
    ],
    deps = ["//fuzz/base"],
)

cc_library(
    name = "jvm",
    srcs = [
        "ending.c",
        "ending.h",
        "jdk.c",
        "launch.c",
        "process.c",
        "runner.c",
        "silence.c",
        "silence.h",
        "startup.c",
        "startup.h",
        "watchdog.c",
        "watchdog.h",
    ],
    hdrs = [
        "jdk.h",
        "launch.h",
        "process.h",
        "runner.h",
    ],
    visibility = [
        "//fuzz:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        ":janitor",
        "//agents/probe:header",
        "//fuzz/base",
        "//fuzz/check",
        "//fuzz/plan",
        "//fuzz/symbols",
        "//fuzz/trace",
        "//fuzz/triage",
    ],
)
