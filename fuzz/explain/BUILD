load("//tools:cc.bzl", "folder_library")

folder_library(
    name = "explain",
    deps = [
        "//fuzz/check",
        "//fuzz/findings",
        "//fuzz/jvm",
        "//fuzz/known",
        "//fuzz/plan",
        "@jansson",
    ],
)
