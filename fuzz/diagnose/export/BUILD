load("//tools:cc.bzl", "folder_library", "jvm_test", "unit_test")

folder_library(
    name = "export",
    textual_hdrs = glob(["parts/*"]),
    visibility = ["//fuzz:__subpackages__"],
    deps = [
        "//fuzz/diagnose/replay",
        "//fuzz/judge/check",
        "//fuzz/report/describe",
        "//fuzz/report/findings",
        "//fuzz/report/render",
    ],
)

unit_test(
    name = "sections_test",
    deps = [":export"],
)

jvm_test(
    name = "export_test",
    timeout = "long",
    deps = ["//fuzz/plan/format"],
)
