load("//tools:cc.bzl", "agent_library", "jvm_test")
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

cc_library(
    name = "plant",
    srcs = ["plant.c"],
    hdrs = [
        "faults.h",
        "plant.h",
    ],
    visibility = ["//fuzz:__subpackages__"],
    deps = [
        "//fuzz/run/symbols",
        "@glib",
    ],
)

jvm_test(
    name = "plant_test",
    data = ["//corpus"],
    deps = [":plant"],
)

cc_binary(
    name = "bench",
    srcs = [
        "bench.c",
        "bench.h",
        "bugs.c",
        "commands.c",
        "explain.c",
        "exports.c",
        "fixed.c",
        "search.c",
        "speed.c",
        "sweep.c",
    ],
    data = glob(["**/*.plan"]) + [
        "invisible.txt",
        ":bare_loop",
        ":libbare_loop.so",
        "//:jvmti-fuzz",
        "//agents/probe",
        "//corpus",
        "//fuzz/plan/afl:libmutator.so",
        "//tools:afl.sh",
    ],
    env = {"JVMTI_FUZZ": "$(rootpath //:jvmti-fuzz)"},
    deps = [
        ":plant",
        "//fuzz/base",
        "//fuzz/judge/known",
        "//fuzz/run/jvm",
        "//fuzz/run/search",
        "//fuzz/testing:plan_jdks",
        "@glib",
        "@jansson",
    ],
)
