"""The JDK whose headers and compiler build the project."""

_BUILD = """
package(default_visibility = ["//visibility:public"])

cc_library(
    name = "headers",
    hdrs = glob(["include/**/*.h"]),
    includes = ["include", "include/linux"],
)

exports_files(["bin/java", "bin/javac", "bin/jar"])
"""

def _local_jdk_impl(ctx):
    home = ctx.os.environ.get("JVMTI_FUZZ_BUILD_JDK") or ctx.os.environ.get("JAVA_HOME")
    javac = ctx.path(home + "/bin/javac") if home else ctx.which("javac")
    if not javac or not javac.exists:
        fail("No JDK to build with. Set JAVA_HOME to JDK 25 or later, or use ./bazelw.")
    root = javac.realpath.dirname.dirname
    if "ClearAllFramePops" not in ctx.read(root.get_child("include", "jvmti.h")):
        fail("%s is too old to build with. Set JAVA_HOME to JDK 25 or later, or use ./bazelw." % root)
    ctx.symlink(root.get_child("include"), "include")
    ctx.symlink(root.get_child("bin"), "bin")
    ctx.file("BUILD", _BUILD)

local_jdk = repository_rule(
    implementation = _local_jdk_impl,
    environ = ["JVMTI_FUZZ_BUILD_JDK", "JAVA_HOME"],
    local = True,
)
