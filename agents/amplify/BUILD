load("//tools:cc.bzl", "agent_library")

cc_library(
    name = "protocol",
    hdrs = ["protocol.h"],
    visibility = ["//fuzz/amplify:__pkg__"],
)

agent_library(
    name = "libamplify.so",
    srcs = ["agent.c"],
    visibility = ["//:__pkg__"],
    deps = [
        ":protocol",
        "//agents/pause",
        "@jdk//:headers",
    ],
)
