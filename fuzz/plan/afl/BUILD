load("//tools:cc.bzl", "jvm_test")

package(default_visibility = [
    "//fuzz:__subpackages__",
    "//tools/bench:__pkg__",
])

cc_library(
    name = "afl",
    srcs = [
        "proxy.c",
        "variables.h",
    ],
    hdrs = ["proxy.h"],
    deps = [
        "//fuzz/plan/format",
        "//fuzz/run/search",
    ],
)

cc_binary(
    name = "libmutator.so",
    srcs = [
        "mutator.c",
        "variables.h",
    ],
    linkshared = True,
    deps = [
        "//fuzz/plan/format",
        "//fuzz/plan/generate",
    ],
)

jvm_test(
    name = "afl_test",
    data = [
        ":libmutator.so",
        "//tools:afl.sh",
    ],
)
