load("//tools:cc.bzl", "agent_library")

agent_library(
    name = "libheap_guard.so",
    srcs = ["guard.c"],
    copts = ["-fno-builtin"],
    visibility = ["//:__pkg__"],
)
