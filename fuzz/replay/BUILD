load("//tools:cc.bzl", "folder_library")

folder_library(
    name = "replay",
    deps = [
        "//fuzz/generate",
        "//fuzz/jvm",
        "//fuzz/plan",
        "@jansson",
    ],
)
