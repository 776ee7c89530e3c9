load("//tools:cc.bzl", "folder_library", "jvm_test", "unit_test")

folder_library(
    name = "export",
    visibility = ["//fuzz:__subpackages__"],
    deps = [
        "//fuzz/explain",
        "//fuzz/findings",
        "//fuzz/replay",
        "//fuzz/report",
    ],
)

# What a reproducer is cut from.
filegroup(
    name = "sources",
    srcs = [
        "//agents/controller:sources",
        "//agents/pause:sources",
        "//agents/probe:sources",
        "//agents/standalone:sources",
        "//fuzz/check:sources",
        "//fuzz/plan:sources",
        "//fuzz/trace:sources",
        "//scenarios:sources",
    ],
    visibility = ["//:__pkg__"],
)

unit_test(
    name = "slice_test",
    deps = [":export"],
)

jvm_test(
    name = "export_test",
    deps = [
        "//fuzz/check",
        "//fuzz/findings",
    ],
)
