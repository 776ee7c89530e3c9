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
        "//fuzz:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        "//fuzz/plan:data",
        "//fuzz/trace",
        "@jdk//:headers",
    ],
)
