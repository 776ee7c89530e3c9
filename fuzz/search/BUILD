load("//tools:cc.bzl", "folder_library", "unit_test")

folder_library(
    name = "search",
    deps = [
        "//fuzz/baseline",
        "//fuzz/explain",
        "//fuzz/findings",
        "//fuzz/generate",
        "//fuzz/jvm",
        "//fuzz/known",
        "//fuzz/replay",
    ],
)

unit_test(
    name = "search_test",
    deps = [":search"],
)
