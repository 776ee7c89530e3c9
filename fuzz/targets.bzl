"""A label for each target of `jvmti-fuzz run`."""

def fuzz_target(name):
    """`bazel run //fuzz:NAME -- OPTIONS` is `jvmti-fuzz run NAME OPTIONS`."""
    native.sh_binary(
        name = name,
        srcs = ["//tools:exec.sh"],
        args = ["$(rootpath //:jvmti-fuzz)", "run", name],
        data = ["//:jvmti-fuzz"],
    )
