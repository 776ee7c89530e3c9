load("//tools:cc.bzl", "folder_library", "unit_test")

folder_library(
    name = "base",
    linkopts = ["-lm"],
    deps = ["@glib"],
)

unit_test(
    name = "base_test",
    deps = [":base"],
)
