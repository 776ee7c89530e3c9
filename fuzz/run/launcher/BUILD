load("//tools:cc.bzl", "folder_library")

folder_library(
    name = "launcher",
    deps = [
        "//agents/launcher:protocol",
        "//fuzz/base",
    ],
)
