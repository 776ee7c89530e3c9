load("//tools:cc.bzl", "unit_test")

cc_library(
    name = "known",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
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
