load("//tools:cc.bzl", "unit_test")

cc_library(
    name = "check",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["*_test.h"],
    ),
    visibility = [
        "//agents/shim:__pkg__",  # its tests
        "//fuzz:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        "//fuzz/plan/format:data",
        "//fuzz/run/trace",
        "@jdk//:headers",
    ],
)

cc_library(
    name = "sketch",
    testonly = True,
    srcs = ["testing/sketch.c"],
    hdrs = ["testing/sketch.h"],
    visibility = ["//fuzz:__subpackages__"],
    deps = [":check"],
)

[unit_test(
    name = name,
    srcs = ["sketches_test.h"],
    deps = [":sketch"],
) for name in [
    "context_test",
    "deliveries_test",
    "program_test",
    "strictness_test",
    "traps_test",
]]

unit_test(
    name = "histories_test",
    deps = [":sketch"],
)

unit_test(
    name = "docs_test",
    data = ["//:docs/invariants.md"],
    deps = [
        ":check",
        "@glib",
    ],
)
