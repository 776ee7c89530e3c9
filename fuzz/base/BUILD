load("//tools:cc.bzl", "unit_test")

cc_library(
    name = "base",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ),
    hdrs = glob(["*.h"]),
    linkopts = ["-lm"],
    visibility = [
        "//fuzz:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = ["@glib"],
)

unit_test(
    name = "base_test",
    deps = [":base"],
)
