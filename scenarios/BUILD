load("//tools:java.bzl", "java_jar")

package(default_visibility = ["//:__pkg__"])

filegroup(
    name = "sources",
    srcs = glob(["**/*.java"]),
)

java_jar(
    name = "scenarios",
    srcs = [":sources"],
)
