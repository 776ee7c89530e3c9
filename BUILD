load("//tools:tree.bzl", "installed_tree")

installed_tree(
    name = "jvmti-fuzz",
    command = "//fuzz/cli",
    libraries = [],
    sources = ["//corpus"],
    visibility = ["//visibility:public"],
)
