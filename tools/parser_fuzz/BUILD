# libFuzzer needs clang, so run.sh builds this.
cc_binary(
    name = "parser_fuzz",
    srcs = [
        "parsers.c",
        "traces.c",
        "traces.h",
    ],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [
        "//fuzz/check",
        "//fuzz/known",
        "//fuzz/plan",
        "//fuzz/triage",
        "@zlib",
    ],
)
