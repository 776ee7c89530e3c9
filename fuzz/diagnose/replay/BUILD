load("//tools:cc.bzl", "folder_library", "unit_test")

folder_library(
    name = "replay",
    deps = [
        "//fuzz/judge/known",
        "//fuzz/plan/format",
        "//fuzz/plan/generate",
        "//fuzz/report/findings",
        "//fuzz/run/jvm",
        "@jansson",
    ],
)

unit_test(
    name = "simplify_test",
    deps = [":replay"],
)
