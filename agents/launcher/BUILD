cc_library(
    name = "protocol",
    hdrs = ["protocol.h"],
    visibility = ["//fuzz/run/launcher:__pkg__"],
)

cc_library(
    name = "launcher",
    srcs = ["launcher.c"],
    hdrs = ["launcher.h"],
    visibility = ["//agents:__subpackages__"],
    deps = [":protocol"],
)
