load("//tools:cc.bzl", "agent_library", "jvm_test")

package(default_testonly = True)

# Its name is unlike those of the product's libraries, whose crashes are faults of the harness.
agent_library(
    name = "libfault_shim.so",
    srcs = [
        "faults.c",
        "shim.c",
        "shim.h",
    ],
    copts = ["-fvisibility=hidden"],
    visibility = ["//fuzz/cli:__pkg__"],
    deps = ["@jdk//:headers"],
)

jvm_test(
    name = "shim_test",
    timeout = "long",
    srcs = [
        "cases.c",
        "cases.h",
    ],
    data = [":libfault_shim.so"],
    deps = [
        "//fuzz/judge/check",
        "//fuzz/plan/format",
    ],
)
