load("//tools:cc.bzl", "folder_library", "unit_test")

folder_library(
    name = "generate",
    deps = [
        "//fuzz/check",
        "//fuzz/plan",
        "//fuzz/symbols",
    ],
)

unit_test(
    name = "generate_test",
    deps = [":generate"],
)
