cc_binary(
    name = "cli",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = ["*_test.c"],
    ),
    # An installed copy finds its bundled libraries here.
    linkopts = ["-Wl,-rpath,$$ORIGIN/../lib/jvmti-fuzz"],
    visibility = ["//:__pkg__"],
    deps = [
        "//fuzz/base",
        "//fuzz/findings",
        "//fuzz/known",
        "//fuzz/report",
        "//fuzz/triage",
        "@jansson",
    ],
)
