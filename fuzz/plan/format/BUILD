load("//tools:cc.bzl", "unit_test")

# What the agents share with the driver. It needs only libc.
cc_library(
    name = "data",
    srcs = ["tables.c"],
    hdrs = [
        "behaviours.h",
        "capabilities.h",
        "context.h",
        "events.h",
        "operations.h",
        "plan.h",
        "random.h",
        "releases.h",
        "results.h",
        "sets.h",
        "tables.h",
        "vocabulary.h",
    ],
    visibility = ["//visibility:public"],
)

cc_library(
    name = "format",
    srcs = [
        "context_text.c",
        "edit.c",
        "migrate.c",
        "names.c",
        "parse.c",
        "print.c",
        "seed.c",
        "validate.c",
    ],
    hdrs = [
        "context_text.h",
        "edit.h",
        "migrate.h",
        "names.h",
        "seed.h",
        "text.h",
        "validate.h",
    ],
    visibility = [
        "//agents/shim:__pkg__",  # its tests
        "//fuzz:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        ":data",
        "//fuzz/base",
        "@zlib",
    ],
)

[unit_test(
    name = name,
    srcs = ["sample_test.h"],
    deps = [":format"],
) for name in [
    "edit_test",
    "migrate_test",
    "seed_test",
    "text_test",
]]
