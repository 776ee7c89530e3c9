load(":targets.bzl", "fuzz_target")

[fuzz_target(name = name) for name in [
    "frame_pop",
    "suspend",
    "stop_thread",
    "attach",
    "heap",
    "events",
    "classes",
    "monitors",
    "mixed",
]]

sh_binary(
    name = "afl_fuzz",
    srcs = ["//tools:afl.sh"],
    args = [
        "$(rootpath //:jvmti-fuzz)",
        "$(rootpath //fuzz/plan/afl:libmutator.so)",
    ],
    data = [
        "//:jvmti-fuzz",
        "//fuzz/plan/afl:libmutator.so",
    ],
)

sh_test(
    name = "soak",
    timeout = "eternal",
    srcs = ["//tools:soak.sh"],
    args = [
        "$(rootpath //:jvmti-fuzz)",
        "$(rootpath @jdk//:bin/java)",
    ],
    data = [
        "//:jvmti-fuzz",
        "@jdk//:bin/java",
    ],
    shard_count = 2,
    tags = [
        "cpu:2",
        "external",  # a pass must not be cached
        "manual",
    ],
)
