SOURCES = [
    "cpu.h",
    "pause.c",
    "traps.c",
    "traps.h",
]

cc_library(
    name = "pause",
    srcs = SOURCES,
    hdrs = ["pause.h"],
    linkopts = ["-pthread"],
    visibility = ["//agents:__subpackages__"],
    deps = [
        "//fuzz/plan:data",
        "//fuzz/trace:pause_table",
    ],
)

filegroup(
    name = "sources",
    srcs = SOURCES + ["pause.h"],
    visibility = ["//visibility:public"],
)
