load("//tools:tree.bzl", "installed_tree")

installed_tree(
    name = "jvmti-fuzz",
    command = "//fuzz/cli",
    libraries = [
        "//agents/amplify:libamplify.so",
        "//agents/controller:libjvmti_fuzz.so",
        "//agents/guard:libheap_guard.so",
        "//agents/probe",
        "//scenarios",
    ],
    sources = ["//corpus"],
    visibility = ["//visibility:public"],
)

sh_binary(
    name = "install",
    srcs = ["//tools:install.sh"],
    args = ["$(rootpath :jvmti-fuzz)"],
    data = [":jvmti-fuzz"],
)

filegroup(
    name = "tree",
    srcs = [":jvmti-fuzz"],
    output_group = "tree",
)

DIST_DOCUMENTS = ["LICENSE"] + glob([
    "*.md",
    "docs/*.md",
])

genrule(
    name = "dist",
    srcs = DIST_DOCUMENTS + [
        ":jvmti-fuzz",
        ":tree",
    ],
    outs = ["jvmti-fuzz.tar.gz"],
    cmd = "$(execpath //tools:dist.sh) $@ $(execpath :jvmti-fuzz) " + " ".join(DIST_DOCUMENTS),
    tools = [
        "//tools:dist.sh",
        "//tools:install.sh",
    ],
)

sh_test(
    name = "install_test",
    size = "small",
    srcs = ["//tools:install_test.sh"],
    args = [
        "$(rootpath //tools:install.sh)",
        "$(rootpath :jvmti-fuzz)",
        "$(rootpath :dist)",
    ],
    data = [
        ":dist",
        ":jvmti-fuzz",
        "//tools:install.sh",
    ],
)

exports_files(["docs/invariants.md"])
