cc_library(
    name = "search",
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
        "//fuzz/explain",
        "//fuzz/findings",
        "//fuzz/generate",
        "//fuzz/jvm",
        "//fuzz/known",
        "//fuzz/replay",
    ],
)
