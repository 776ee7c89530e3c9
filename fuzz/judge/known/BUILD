load("//tools:cc.bzl", "folder_library", "unit_test")

folder_library(
    name = "known",
    deps = [
        "//fuzz/base",
        "//fuzz/judge/check",
        "//fuzz/plan/format",
        "@jansson",
    ],
)

unit_test(
    name = "known_test",
    data = ["//corpus"],
    deps = [
        ":known",
        "//fuzz/plan/format",
    ],
)
