cc_library(
    name = "explain",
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
        "//fuzz/check",
        "//fuzz/findings",
        "//fuzz/jvm",
        "//fuzz/known",
        "//fuzz/plan",
        "@jansson",
    ],
)
