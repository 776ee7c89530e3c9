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
        "//fuzz/diagnose/triage",
        "//fuzz/judge/check",
        "//fuzz/judge/known",
        "//fuzz/plan/format",
        "//fuzz/report/render",
        "@zlib",
    ],
)
