cc_library(
    name = "known",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//fuzz:__subpackages__"],
    deps = [
        "//fuzz/base",
        "@jansson",
    ],
)
