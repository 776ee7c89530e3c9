load("//tools:cc.bzl", "agent_library")

agent_library(
    name = "libprofiler.so",
    testonly = True,
    srcs = ["profiler.c"],
    visibility = ["//fuzz:__subpackages__"],
    deps = ["@jdk//:headers"],
)
