load("//tools:cc.bzl", "folder_library", "unit_test")

folder_library(
    name = "jvm",
    deps = [
        "//agents/probe:header",
        "//fuzz/base",
        "//fuzz/judge/check",
        "//fuzz/judge/crash",
        "//fuzz/plan/format",
        "//fuzz/run/launcher",
        "//fuzz/run/symbols",
        "//fuzz/run/trace",
        "@jansson",
        "@zlib",
    ],
)

[unit_test(
    name = name,
    deps = [":jvm"],
) for name in [
    "cores_test",
    "hang_watch_test",
    "stalls_test",
    "threads_test",
]]
