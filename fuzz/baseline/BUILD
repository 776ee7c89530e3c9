load("//tools:cc.bzl", "folder_library", "unit_test")

folder_library(
    name = "baseline",
    deps = [
        "//fuzz/explain",
        "//fuzz/findings",
        "//fuzz/jvm",
        "//fuzz/replay",
    ],
)

unit_test(
    name = "sequential_test",
    deps = [":baseline"],
)
