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
        "//fuzz/base",
        "//fuzz/diagnose/amplify",
        "//fuzz/diagnose/explain",
        "//fuzz/diagnose/export",
        "//fuzz/diagnose/replay",
        "//fuzz/diagnose/triage",
        "//fuzz/judge/known",
        "//fuzz/plan/afl",
        "//fuzz/plan/format",
        "//fuzz/plan/generate",
        "//fuzz/report/describe",
        "//fuzz/report/findings",
        "//fuzz/report/render",
        "//fuzz/run/jvm",
        "//fuzz/run/launcher",
        "//fuzz/run/search",
        "@jansson",
    ],
)

jvm_test(
    name = "report_test",
    deps = ["//fuzz/report/findings:sample"],
)

jvm_test(
    name = "bugs_test",
    timeout = "long",
    data = ["//corpus"],
)

jvm_test(
    name = "operations_test",
    data = [
        "//agents/shim:libfault_shim.so",
        "//corpus",
    ],
)

jvm_test(
    name = "replay_test",
    timeout = "long",
    data = ["//tools/bench:crowded.plan"],
)

jvm_test(
    name = "run_test",
    timeout = "long",
    data = [
        "//agents/shim:libfault_shim.so",
        "//scenarios/examples",
    ],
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
