cc_library(
    name = "janitor",
    srcs = ["janitor.c"],
    hdrs = ["janitor.h"],
    visibility = ["//fuzz:__subpackages__"],
    deps = ["//fuzz/base"],
)
