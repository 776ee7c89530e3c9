load("//tools:cc.bzl", "unit_test")

cc_library(
    name = "generate",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//fuzz:__subpackages__",
        "//tools:__subpackages__",
    ],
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
