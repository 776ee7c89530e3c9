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

unit_test(
    name = "finding_test",
    deps = [":sample"],
)

unit_test(
    name = "store_test",
    deps = [":sample"],
)

unit_test(
    name = "durability_test",
    linkopts = ["-Wl,--wrap=rename,--wrap=fflush"],
    deps = [":sample"],
)

unit_test(
    name = "merge_test",
    deps = [":sample"],
)
