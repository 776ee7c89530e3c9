load("//tools:cc.bzl", "unit_test")

# The style sheet as a C string.
genrule(
    name = "page_css",
    srcs = ["page.css"],
    outs = ["page_css.inc"],
    cmd = r"""sed -e 's/["\\]/\\&/g' -e 's/.*/"&\\n"/' $< >$@""",
)

cc_library(
    name = "render",
    srcs = glob(
        ["*.c"],
        exclude = ["*_test.c"],
    ) + ["page_css.inc"],
    hdrs = glob(["*.h"]),
    visibility = [
        "//fuzz:__subpackages__",
        "//tools/parser_fuzz:__pkg__",
    ],
    deps = ["//fuzz/report/findings"],
)

unit_test(
    name = "terminal_test",
    deps = [
        ":render",
        "//fuzz/report/findings:sample",
    ],
)

unit_test(
    name = "report_test",
    data = ["page_probe.html"],
    deps = [
        ":render",
        "//fuzz/report/findings:sample",
    ],
)
