load("//tools:cc.bzl", "folder_library", "unit_test")

folder_library(
    name = "describe",
    deps = [
        "//fuzz/judge/check",
        "//fuzz/judge/known",
        "//fuzz/plan/format",
        "//fuzz/report/findings",
        "//fuzz/run/jvm",
        "@jansson",
    ],
)

unit_test(
    name = "excerpt_test",
    deps = [
        ":describe",
        "//fuzz/judge/check:sketch",
    ],
)
