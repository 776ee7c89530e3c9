load("//tools:cc.bzl", "agent_library")
load("//tools:java.bzl", "java_jar")

exports_files(["crowded.plan"])

agent_library(
    name = "libbare_loop.so",
    srcs = ["bare_loop.c"],
    deps = ["@jdk//:headers"],
)

java_jar(
    name = "bare_loop",
    srcs = ["BareLoop.java"],
)

cc_binary(
    name = "bench",
    srcs = [
        "bench.c",
        "bench.h",
        "bugs.c",
        "commands.c",
        "fixed.c",
        "speed.c",
    ],
    data = glob(["**/*.plan"]) + [
        ":bare_loop",
        ":libbare_loop.so",
        "//:jvmti-fuzz",
        "//agents/probe",
        "//corpus",
        "//fuzz/afl:libmutator.so",
        "//tools:afl.sh",
    ],
    env = {"JVMTI_FUZZ": "$(rootpath //:jvmti-fuzz)"},
    deps = [
        "//fuzz/jvm:janitor",
        "//fuzz/known",
        "@glib",
        "@jansson",
    ],
)
