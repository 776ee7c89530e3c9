cc_library(
    name = "triage",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//fuzz:__subpackages__"],
    deps = [
        "//fuzz/known",
        "//fuzz/symbols",
        "@elfutils",
        "@zlib",
    ],
)
