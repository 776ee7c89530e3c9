load("//tools:cc.bzl", "unit_test")

# The style sheet as a C string.
genrule(
    name = "page_css",
    srcs = ["page.css"],
    outs = ["page_css.inc"],
    cmd = r"""sed -e 's/["\\]/\\&/g' -e 's/.*/"&\\n"/' $< >$@""",
)

cc_library(
    name = "report",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ) + ["page_css.inc"],
    hdrs = glob(["*.h"]),
    visibility = ["//fuzz:__subpackages__"],
    deps = ["//fuzz/findings"],
)

unit_test(
    name = "terminal_test",
    deps = [
        ":report",
        "//fuzz/findings:sample",
    ],
)

unit_test(
    name = "report_test",
    data = ["page_probe.html"],
    deps = [
        ":report",
        "//fuzz/findings:sample",
    ],
)
