load("//tools:cc.bzl", "agent_library", "jvm_test", "unit_test")
load("//tools:java.bzl", "java_jar")

cc_library(
    name = "pause",
    srcs = [
        "calls.c",
        "calls.h",
        "pause.c",
        "traps.c",
        "traps.h",
    ],
    hdrs = ["pause.h"],
    linkopts = ["-pthread"],
    visibility = ["//agents:__subpackages__"],
    deps = [
        "//fuzz/plan/format:data",
        "//fuzz/run/cpu",
        "//fuzz/run/trace:pause_table",
    ],
)

unit_test(
    name = "pause_test",
    deps = [
        ":pause",
        "//fuzz/run/symbols",
    ],
)

jvm_test(
    name = "forms_test",
    srcs = [
        "forms_aarch64.h",
        "forms_x86_64.h",
    ],
    deps = [
        ":pause",
        "//fuzz/run/symbols",
        "//fuzz/run/symbols:test_jdks",
        "@capstone",
    ],
)

agent_library(
    name = "libtest_agent.so",
    testonly = True,
    srcs = ["test_agent.c"],
    deps = [
        ":pause",
        "@jdk//:headers",
    ],
)

java_jar(
    name = "workload",
    testonly = True,
    srcs = ["Workload.java"],
)

jvm_test(
    name = "jvm_test",
    data = [
        ":libtest_agent.so",
        ":workload",
    ],
    deps = [
        "//fuzz/run/symbols",
        "//fuzz/run/symbols:test_jdks",
    ],
)
