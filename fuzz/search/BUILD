load("//tools:cc.bzl", "unit_test")

cc_library(
    name = "search",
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
