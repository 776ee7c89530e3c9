load("//tools:cc.bzl", "folder_library", "unit_test")

folder_library(
    name = "search",
    deps = [
        "//fuzz/diagnose/replay",
        "//fuzz/judge/baseline",
        "//fuzz/judge/known",
        "//fuzz/plan/generate",
        "//fuzz/report/describe",
        "//fuzz/report/findings",
        "//fuzz/run/jvm",
    ],
)

unit_test(
    name = "search_test",
    deps = [":search"],
)
