load("//tools:cc.bzl", "folder_library", "unit_test")

folder_library(
    name = "baseline",
    deps = [
        "//fuzz/diagnose/replay",
        "//fuzz/report/describe",
        "//fuzz/report/findings",
        "//fuzz/run/jvm",
    ],
)

unit_test(
    name = "sequential_test",
    deps = [":baseline"],
)
