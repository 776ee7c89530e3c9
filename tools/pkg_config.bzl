"""C libraries that are installed on the machine, found through pkg-config."""

_BUILD = """
cc_library(
    name = "{name}",
    hdrs = glob(["include*/**/*.h"]),
    includes = {includes},
    linkopts = {linkopts},
    visibility = ["//visibility:public"],
)
"""

def _flags(ctx, option):
    program = ctx.os.environ.get("PKG_CONFIG", "pkg-config")

    result = ctx.execute([program, option, ctx.attr.package])
    if result.return_code != 0:
        fail("The library %s is missing; install it, or use ./bazelw.\n%s" % (ctx.attr.package, result.stderr))
    return [flag for flag in result.stdout.strip().split(" ") if flag]

def _pkg_config_library_impl(ctx):
    includes = []
    for flag in _flags(ctx, "--cflags-only-I"):
        includes.append("include%d" % len(includes))
        ctx.symlink(flag[2:], includes[-1])
    linkopts = _flags(ctx, "--libs")
    linkopts += ["-Wl,-rpath," + flag[2:] for flag in linkopts if flag.startswith("-L")]
    ctx.file("BUILD", _BUILD.format(name = ctx.name, includes = includes, linkopts = linkopts))

pkg_config_library = repository_rule(
    implementation = _pkg_config_library_impl,
    attrs = {"package": attr.string(mandatory = True)},
    environ = ["PKG_CONFIG", "PKG_CONFIG_PATH"],
    local = True,
)
