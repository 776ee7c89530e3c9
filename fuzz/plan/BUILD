cc_library(
    name = "data",
    hdrs = [
        "plan.h",
        "random.h",
        "vocabulary.h",
    ],
    visibility = ["//visibility:public"],
)
