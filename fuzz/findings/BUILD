load("//tools:cc.bzl", "unit_test")

cc_library(
    name = "findings",
    srcs = glob(
        ["*.c"],
        exclude = [
            "*_test.c",
            "sample.c",
        ],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["sample.h"],
    ),
    visibility = ["//fuzz:__subpackages__"],
    deps = [
        "//fuzz/base",
        "@jansson",
    ],
)

cc_library(
    name = "sample",
    testonly = True,
    srcs = ["sample.c"],
    hdrs = ["sample.h"],
    visibility = ["//fuzz:__subpackages__"],
    deps = [
        ":findings",
        "//fuzz/testing:unit",
    ],
)
