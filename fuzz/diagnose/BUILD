load("//tools:cc.bzl", "folder_library", "jvm_test", "unit_test")

folder_library(
    name = "diagnose",
    deps = [
        "//fuzz/explain",
        "//fuzz/findings",
        "//fuzz/jvm",
        "//fuzz/replay",
        "//fuzz/symbols",
    ],
)

unit_test(
    name = "divergence_test",
    deps = [":diagnose"],
)

jvm_test(
    name = "explain_test",
    timeout = "long",
    data = ["//corpus"],
    deps = ["//tools/bench:plant"],
)
