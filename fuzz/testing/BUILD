package(
    default_testonly = True,
    default_visibility = ["//visibility:public"],
)

cc_library(
    name = "unit",
    hdrs = ["unit.h"],
    deps = ["@cmocka"],
)

cc_library(
    name = "command",
    srcs = ["command.c"],
    hdrs = [
        "command.h",
        "seccomp.h",
    ],
    deps = [
        ":unit",
        "@glib",
        "@jansson",
    ],
)

cc_library(
    name = "plan_jdks",
    testonly = False,
    hdrs = ["plan_jdks.h"],
    visibility = ["//visibility:public"],
)
