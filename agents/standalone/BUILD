load("//tools:cc.bzl", "unit_test")

# What an exported reproducer has in the place of jvmti-fuzz itself. `export` ships these files as
# sources; the library is here so that they are compiled and linted with the rest.
cc_library(
    name = "standalone",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = ["*_test.c"],
    ) + ["//agents/controller:headers"],
    linkstatic = True,
    deps = [
        "//agents/pause",
        "//fuzz/check",
        "@jdk//:headers",
    ],
)

filegroup(
    name = "sources",
    srcs = glob(
        [
            "*.c",
            "*.h",
            "*.sh",
        ],
        exclude = ["*_test.c"],
    ),
    visibility = ["//visibility:public"],
)

unit_test(
    name = "hs_err_test",
    srcs = [
        "hs_err.c",
        "hs_err.h",
    ],
    deps = ["//fuzz/check"],
)
