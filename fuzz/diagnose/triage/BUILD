load("//tools:cc.bzl", "agent_library", "folder_library", "jvm_test", "unit_test")
load("//tools:java.bzl", "java_jar")

folder_library(
    name = "triage",
    deps = [
        "//fuzz/judge/crash",
        "//fuzz/judge/known",
        "//fuzz/report/render",
        "@zlib",
    ],
)

unit_test(
    name = "triage_test",
    srcs = ["variants_test.h"],
    data = glob([
        "testdata/*.jtr",
        "testdata/*.txt",
    ]),
    deps = [":triage"],
)

java_jar(
    name = "failing",
    testonly = True,
    srcs = ["testdata/Failing.java"],
)

agent_library(
    name = "libfailing.so",
    testonly = True,
    srcs = ["testdata/failing.c"],
    deps = ["@jdk//:headers"],
)

jvm_test(
    name = "real_logs_test",
    srcs = ["variants_test.h"],
    data = [
        "testdata/Failing.java",
        ":failing",
        ":libfailing.so",
    ],
)

unit_test(
    name = "formats_test",
    srcs = ["variants_test.h"],
    deps = [":triage"],
)
