# libFuzzer needs clang, so run.sh builds this.
cc_binary(
    name = "parser_fuzz",
    srcs = ["parsers.c"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [
        "//fuzz/known",
        "//fuzz/plan",
        "//fuzz/triage",
        "@zlib",
    ],
)
