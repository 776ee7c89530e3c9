load("//tools:cc.bzl", "unit_test")

SOURCES = glob(
    ["*.c"],
    exclude = ["*_test.c"],
)

# It needs only libc, so that an exported reproducer can take a check along.
cc_library(
    name = "check",
    srcs = SOURCES,
    hdrs = glob(["*.h"]),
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
    srcs = SOURCES + glob(
        ["*.h"],
        exclude = ["*_test.h"],
    ),
    visibility = ["//fuzz/export:__pkg__"],
)

cc_library(
    name = "sketch",
    testonly = True,
    srcs = ["testing/sketch.c"],
    hdrs = ["testing/sketch.h"],
    deps = [":check"],
)

unit_test(
    name = "traps_test",
    deps = [":sketch"],
)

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
