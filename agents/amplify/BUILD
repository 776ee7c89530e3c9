load("//tools:cc.bzl", "agent_library")

agent_library(
    name = "libamplify.so",
    srcs = [
        "agent.c",
        "java_places.c",
        "java_places.h",
    ],
    visibility = ["//:__pkg__"],
    deps = [
        ":table",
        "//agents/launcher",
        "//agents/pause",
        "@jdk//:headers",
    ],
)

cc_library(
    name = "table",
    hdrs = ["table.h"],
    visibility = ["//fuzz/diagnose/amplify:__pkg__"],
    deps = ["//fuzz/run/trace:pause_table"],
)
