"""The shapes that the project's C targets take."""

def agent_library(name, linkopts = [], **kwargs):
    """A shared object for a JVM to load; it may depend on libc and pthreads alone."""
    native.cc_binary(
        name = name,
        linkshared = True,
        linkopts = linkopts + ["-pthread", "-ldl", "-Wl,-z,defs", "-Wl,-Bsymbolic"],
        **kwargs
    )

def folder_library(name, **kwargs):
    """The folder's C files, but for its tests, for the command and the tools to use."""
    kwargs.setdefault("visibility", ["//fuzz:__subpackages__", "//tools:__subpackages__"])
    native.cc_library(
        name = name,
        srcs = native.glob(["*.c"], exclude = ["*_test.c"]),
        hdrs = native.glob(["*.h"], exclude = ["*_test.h"]),
        **kwargs
    )

def unit_test(name, deps, srcs = [], **kwargs):
    """A cmocka test in NAME.c that needs no JVM. It also runs with --config=sanitize."""
    native.cc_test(
        name = name,
        size = "small",
        srcs = [name + ".c"] + srcs,
        tags = ["unit"],
        deps = deps + ["//fuzz/testing:unit"],
        **kwargs
    )

def jvm_test(name, deps = [], srcs = [], data = [], timeout = "moderate", **kwargs):
    """A cmocka test in NAME.c that runs the installed command on real JVMs."""
    native.cc_test(
        name = name,
        timeout = timeout,
        srcs = [name + ".c"] + srcs,
        data = data + ["//:jvmti-fuzz", "@jdk//:bin/java"],
        env = {
            "JVMTI_FUZZ": "$(rootpath //:jvmti-fuzz)",
            "JVMTI_FUZZ_BUILD_JAVA": "$(rootpath @jdk//:bin/java)",
        },
        # A race needs both of its threads running.
        tags = ["jvm", "cpu:2"],
        deps = deps + ["//fuzz/testing:command"],
        **kwargs
    )
