cc_library(
    name = "replay",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//fuzz:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        "//fuzz/generate",
        "//fuzz/jvm",
        "//fuzz/plan",
        "@jansson",
    ],
)
