load("//tools:cc.bzl", "jvm_test", "unit_test")

cc_library(
    name = "symbols",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["test_jdks.h"],
    ),
    linkopts = ["-lstdc++"],  # for its demangler
    visibility = [
        "//agents/pause:__pkg__",  # its tests
        "//fuzz:__subpackages__",
        "//tools/bench:__pkg__",
    ],
    deps = [
        "//fuzz/base",
        "//fuzz/run/cpu",
        "//fuzz/run/trace",
        "@capstone",
        "@elfutils",
        "@glib",
        "@zlib",
    ],
)

cc_library(
    name = "test_jdks",
    testonly = True,
    hdrs = ["test_jdks.h"],
    visibility = ["//agents/pause:__pkg__"],
    deps = ["//fuzz/testing:command"],
)

unit_test(
    name = "names_test",
    deps = [":symbols"],
)

jvm_test(
    name = "symbols_test",
    deps = [
        ":symbols",
        ":test_jdks",
    ],
)
