load("//tools:cc.bzl", "agent_library")

agent_library(
    name = "libamplify.so",
    srcs = ["agent.c"],
    visibility = ["//:__pkg__"],
    deps = [
        "//agents/launcher",
        "//agents/pause",
        "@jdk//:headers",
    ],
)
