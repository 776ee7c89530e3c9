load("//tools:cc.bzl", "folder_library", "unit_test")

folder_library(
    name = "base",
    linkopts = ["-lm"],
    deps = [
        "@glib",
        "@pcre2",
    ],
)

unit_test(
    name = "base_test",
    deps = [":base"],
)
