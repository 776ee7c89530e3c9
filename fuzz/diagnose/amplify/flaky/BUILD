# Tests of the kind that people bring to amplify. Each fails now and then on a JDK with its bug,
# or by a race of its own.

load("//tools:cc.bzl", "agent_library")
load("//tools:java.bzl", "java_jar")

package(default_testonly = True)

agent_library(
    name = "libflaky.so",
    srcs = ["agent.c"],
    deps = ["@jdk//:headers"],
)

java_jar(
    name = "flaky",
    srcs = glob(["*.java"]),
)

java_jar(
    name = "jdi",
    srcs = glob(["jdi/*.java"]),
    release = 17,
)

filegroup(
    name = "suite",
    srcs = glob(["*.java"]) + [
        "TEST.ROOT",
        ":flaky",
        ":jdi",
        ":libflaky.so",
    ],
    visibility = ["//fuzz/diagnose/amplify:__pkg__"],
)
