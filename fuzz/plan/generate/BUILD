load("//tools:cc.bzl", "folder_library", "unit_test")

folder_library(
    name = "generate",
    deps = [
        "//fuzz/judge/check",
        "//fuzz/plan/format",
        "//fuzz/run/symbols",
    ],
)

unit_test(
    name = "generate_test",
    deps = [":generate"],
)
