load("//tools:cc.bzl", "jvm_test")

cc_binary(
    name = "cli",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = ["*_test.c"],
    ),
    # An installed copy finds its bundled libraries here. The old tag also serves their own needs.
    linkopts = ["-Wl,--disable-new-dtags,-rpath,$$ORIGIN/../lib/jvmti-fuzz"],
    visibility = ["//:__pkg__"],
    deps = [
        "//fuzz/afl",
        "//fuzz/amplify",
        "//fuzz/base",
        "//fuzz/diagnose",
        "//fuzz/explain",
        "//fuzz/export",
        "//fuzz/findings",
        "//fuzz/generate",
        "//fuzz/jvm",
        "//fuzz/jvm:janitor",
        "//fuzz/known",
        "//fuzz/launcher",
        "//fuzz/plan",
        "//fuzz/replay",
        "//fuzz/report",
        "//fuzz/search",
        "//fuzz/triage",
        "@jansson",
    ],
)

jvm_test(
    name = "report_test",
    deps = ["//fuzz/findings:sample"],
)

jvm_test(
    name = "bugs_test",
    timeout = "long",
    data = ["//corpus"],
)

jvm_test(
    name = "operations_test",
    data = ["//corpus"],
)

jvm_test(
    name = "replay_test",
    timeout = "long",
    data = ["//tools/bench:crowded.plan"],
)

jvm_test(
    name = "run_test",
    timeout = "long",
    data = ["//scenarios/examples"],
)

[jvm_test(
    name = name,
    timeout = "long",
    data = [
        "//agents/shim:libfault_shim.so",
        "//corpus",
    ],
) for name in [
    "absence_test",
    "baseline_test",
    "evidence_test",
    "gate_test",
    "mishaps_test",
    "soak_test",
]]

jvm_test(
    name = "released_test",
    timeout = "long",
    data = glob(["testdata/**"]) + ["//agents/shim:libfault_shim.so"],
)

jvm_test(
    name = "bug_plans_test",
    timeout = "long",
    data = ["//corpus"],
    deps = ["//fuzz/testing:plan_jdks"],
)

jvm_test(
    name = "program_test",
    timeout = "long",
    data = ["//scenarios/examples"],
    deps = ["//tools/bench:plant"],
)

jvm_test(
    name = "agent_test",
    timeout = "long",
    data = ["//agents/sample:libprofiler.so"],
)
