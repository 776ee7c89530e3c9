load("//tools:cc.bzl", "unit_test")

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
        "agents.c",
        "blame.c",
        "build.c",
        "command.c",
        "ending.c",
        "ending.h",
        "hang.c",
        "hang.h",
        "jdk.c",
        "launch.c",
        "process.c",
        "program.c",
        "program.h",
        "runner.c",
        "silence.c",
        "stalls.c",
        "startup.c",
        "startup.h",
        "threads.c",
        "watchdog.c",
        "watchdog.h",
    ],
    hdrs = [
        "agents.h",
        "blame.h",
        "build.h",
        "command.h",
        "jdk.h",
        "launch.h",
        "process.h",
        "runner.h",
        "silence.h",
        "stalls.h",
        "threads.h",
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
        "//fuzz/launcher",
        "//fuzz/plan",
        "//fuzz/symbols",
        "//fuzz/trace",
        "//fuzz/triage",
        "@jansson",
        "@zlib",
    ],
)

[unit_test(
    name = name,
    deps = [":jvm"],
) for name in [
    "silence_test",
    "stalls_test",
    "threads_test",
]]
