load("//tools:java.bzl", "java_jar")

package(default_visibility = ["//:__pkg__"])

filegroup(
    name = "sources",
    srcs = glob(["**/*.java"]),
    visibility = ["//fuzz/export:__pkg__"],
)

java_jar(
    name = "scenarios",
    srcs = [":sources"],
)
