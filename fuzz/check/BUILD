load("//tools:cc.bzl", "unit_test")

SOURCES = glob(
    ["*.c"],
    exclude = ["*_test.c"],
)

HEADERS = glob(
    ["*.h"],
    exclude = ["*_test.h"],
)

# It needs only libc, so that an exported reproducer can take a check along.
cc_library(
    name = "check",
    srcs = SOURCES,
    hdrs = HEADERS,
    visibility = [
        "//agents/shim:__pkg__",  # its tests
        "//agents/standalone:__pkg__",
        "//fuzz:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        "//fuzz/plan:data",
        "//fuzz/trace",
        "@jdk//:headers",
    ],
)

filegroup(
    name = "sources",
    srcs = SOURCES + HEADERS,
    visibility = ["//fuzz/export:__pkg__"],
)

cc_library(
    name = "sketch",
    testonly = True,
    srcs = ["testing/sketch.c"],
    hdrs = ["testing/sketch.h"],
    deps = [":check"],
)

[unit_test(
    name = name,
    srcs = ["sketches_test.h"],
    deps = [":sketch"],
) for name in [
    "context_test",
    "deliveries_test",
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
