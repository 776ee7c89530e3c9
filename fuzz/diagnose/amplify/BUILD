load("//tools:cc.bzl", "folder_library", "jvm_test", "unit_test")

folder_library(
    name = "amplify",
    visibility = ["//fuzz/cli:__pkg__"],
    deps = [
        "//agents/amplify:table",
        "//fuzz/base",
        "//fuzz/diagnose/triage",
        "//fuzz/judge/known",
        "//fuzz/plan/format",
        "//fuzz/run/jvm",
        "//fuzz/run/launcher",
        "//fuzz/run/symbols",
        "@jansson",
    ],
)

unit_test(
    name = "amplify_test",
    deps = [":amplify"],
)

jvm_test(
    name = "command_test",
    data = ["//fuzz/diagnose/amplify/flaky:suite"],
)
