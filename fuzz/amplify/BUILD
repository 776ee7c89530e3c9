load("//tools:cc.bzl", "folder_library", "jvm_test", "unit_test")

folder_library(
    name = "amplify",
    visibility = ["//fuzz/cli:__pkg__"],
    deps = [
        "//agents/amplify:table",
        "//fuzz/base",
        "//fuzz/jvm:janitor",
        "//fuzz/known",
        "//fuzz/launcher",
        "//fuzz/plan",
        "//fuzz/symbols",
        "//fuzz/triage",
        "@jansson",
    ],
)

unit_test(
    name = "amplify_test",
    deps = [":amplify"],
)

jvm_test(
    name = "command_test",
    data = ["//fuzz/amplify/flaky:suite"],
)
