load("//tools:cc.bzl", "folder_library", "unit_test")

folder_library(
    name = "crash",
    deps = [
        "//fuzz/base",
        "//fuzz/run/symbols",
    ],
)

unit_test(
    name = "crash_test",
    deps = [":crash"],
)
