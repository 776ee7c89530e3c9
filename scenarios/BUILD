load("//tools:java.bzl", "java_jar")

package(default_visibility = ["//:__pkg__"])

java_jar(
    name = "scenarios",
    srcs = glob(["**/*.java"]),
)
