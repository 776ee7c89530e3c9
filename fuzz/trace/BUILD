cc_library(
    name = "pause_table",
    hdrs = ["pause_table.h"],
    visibility = ["//visibility:public"],
    deps = ["//fuzz/plan:data"],
)
