load("//tools:cc.bzl", "folder_library")

folder_library(
    name = "replay",
    deps = [
        "//fuzz/findings",
        "//fuzz/generate",
        "//fuzz/jvm",
        "//fuzz/known",
        "//fuzz/plan",
        "@jansson",
    ],
)
