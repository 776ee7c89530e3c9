load("//tools:java.bzl", "java_jar")

java_jar(
    name = "examples",
    srcs = glob(["*.java"]),
    visibility = ["//fuzz:__subpackages__"],
)
