load("//tools:cc.bzl", "folder_library", "jvm_test", "unit_test")

folder_library(
    name = "explain",
    deps = [
        "//fuzz/diagnose/replay",
        "//fuzz/report/describe",
        "//fuzz/report/findings",
        "//fuzz/run/jvm",
        "//fuzz/run/symbols",
    ],
)

unit_test(
    name = "divergence_test",
    deps = [":explain"],
)

jvm_test(
    name = "explain_test",
    timeout = "long",
    data = ["//corpus"],
    deps = ["//tools/bench:plant"],
)
