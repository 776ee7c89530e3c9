load("//tools:cc.bzl", "agent_library", "unit_test")

package(default_visibility = ["//:__pkg__"])

agent_library(
    name = "libjvmti_fuzz.so",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = ["*_test.c"],
    ),
    copts = ["-fvisibility=hidden"],
    # The handler of the pause points must stay mapped.
    linkopts = ["-Wl,-z,nodelete"],
    deps = [
        "//agents/launcher",
        "//agents/pause",
        "//agents/probe:header",
        "//fuzz/plan/format:data",
        "//fuzz/run/trace",
        "@jdk//:headers",
    ],
)

unit_test(
    name = "methods_test",
    srcs = [
        "agent.c",
        "agent.h",
        "methods.c",
        "methods.h",
    ],
    deps = [
        "//fuzz/plan/format:data",
        "//fuzz/run/trace",
        "@jdk//:headers",
    ],
)
