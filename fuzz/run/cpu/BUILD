cc_library(
    name = "cpu",
    hdrs = ["cpu.h"],
    textual_hdrs = [
        "aarch64.h",
        "x86_64.h",
    ],
    visibility = ["//visibility:public"],
)
