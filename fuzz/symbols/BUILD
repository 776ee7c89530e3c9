cc_library(
    name = "symbols",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    linkopts = ["-lstdc++"],  # for its demangler
    visibility = [
        "//agents/pause:__pkg__",  # its tests
        "//fuzz:__subpackages__",
    ],
    deps = [
        "//fuzz/base",
        "//fuzz/trace:pause_table",
        "@capstone",
        "@elfutils",
        "@glib",
        "@zlib",
    ],
)
