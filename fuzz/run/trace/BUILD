cc_library(
    name = "pause_table",
    hdrs = [
        "call_log.h",
        "pause_table.h",
    ],
    visibility = ["//visibility:public"],
    deps = ["//fuzz/plan/format:data"],
)

cc_library(
    name = "trace",
    hdrs = [
        "actions.h",
        "channel.h",
        "functions.h",
        "methods.h",
        "snapshot.h",
        "trace.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":pause_table",
        "//fuzz/plan/format:data",
        "//fuzz/run/cpu",
    ],
)
