load("//tools:cc.bzl", "folder_library", "unit_test")

folder_library(
    name = "known",
    visibility = [
        "//fuzz:__subpackages__",
        "//tools/parser_fuzz:__pkg__",
    ],
    deps = [
        "//fuzz/base",
        "@jansson",
    ],
)

unit_test(
    name = "known_test",
    data = ["//corpus"],
    deps = [
        ":known",
        "//fuzz/plan",
    ],
)
