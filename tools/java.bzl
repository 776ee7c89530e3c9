"""A jar built by the local JDK; java_library would download its tools."""

def java_jar(name, srcs, release = 8, **kwargs):
    """Compiles `srcs`, with local-variable tables, into NAME.jar.

    Args:
      name: the target, and the jar's base name.
      srcs: Java sources.
      release: the oldest JDK that is to run it.
      **kwargs: passed to the genrule.
    """
    native.genrule(
        name = name,
        srcs = srcs,
        outs = [name + ".jar"],
        tools = ["@jdk//:bin/javac", "@jdk//:bin/jar"],
        cmd = " && ".join([
            "classes=$(@D)/%s.classes" % name,
            # -options is only the notice that release 8 is old.
            "$(location @jdk//:bin/javac) -g --release %d -Xlint:all,-options -Werror -d $$classes $(SRCS)" % release,
            "$(location @jdk//:bin/jar) --create --no-compress --date 2020-01-01T00:00:00Z --file $@ -C $$classes .",
            "rm -r $$classes",
        ]),
        **kwargs
    )
