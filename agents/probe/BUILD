load("//tools:cc.bzl", "agent_library", "jvm_test")

package(default_visibility = [
    "//:__pkg__",
    "//agents:__subpackages__",
    "//fuzz:__subpackages__",
    "//tools/bench:__pkg__",
])

cc_library(
    name = "header",
    hdrs = ["probe.h"],
)

# Three files, because the loader keeps one mapping and one reference count for each.
LIBRARIES = [
    "libjvmti_fuzz_probe.so",
    "libjvmti_fuzz_failing_probe.so",
    "libjvmti_fuzz_static_probe.so",
]

[agent_library(
    name = name,
    srcs = ["probe.c"],
    deps = [
        ":header",
        "@jdk//:headers",
    ],
) for name in LIBRARIES]

filegroup(
    name = "probe",
    srcs = LIBRARIES,
)

jvm_test(
    name = "probe_test",
    data = [":libjvmti_fuzz_failing_probe.so"],
    deps = [
        ":header",
    ],
)
