filegroup(
    name = "corpus",
    srcs = glob([
        "*.txt",
        "*/*.plan",
    ]),
    visibility = ["//visibility:public"],
)
