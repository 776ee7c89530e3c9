cc_library(
    name = "report",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//fuzz:__subpackages__"],
    deps = ["//fuzz/findings"],
)
