"""Lays files out as they are installed, so that the command finds them in one way everywhere."""

def _copy(ctx, source, destination):
    output = ctx.actions.declare_file(ctx.label.name + "/" + destination)
    ctx.actions.run_shell(
        inputs = [source],
        outputs = [output],
        command = 'cp "$1" "$2"',
        arguments = [source.path, output.path],
        mnemonic = "CopyFile",
    )
    return output

def _installed_tree_impl(ctx):
    command = _copy(ctx, ctx.executable.command, "bin/jvmti-fuzz")
    files = [command]
    for source in ctx.files.libraries:
        files.append(_copy(ctx, source, "lib/jvmti-fuzz/" + source.basename))
    for source in ctx.files.sources:
        files.append(_copy(ctx, source, "lib/jvmti-fuzz/" + source.short_path))
    return [
        DefaultInfo(executable = command, files = depset([command]), runfiles = ctx.runfiles(files)),
        OutputGroupInfo(tree = depset(files)),
    ]

installed_tree = rule(
    implementation = _installed_tree_impl,
    executable = True,
    attrs = {
        "command": attr.label(executable = True, cfg = "target", doc = "Becomes bin/jvmti-fuzz."),
        "libraries": attr.label_list(allow_files = True, doc = "Go into lib/jvmti-fuzz by base name."),
        "sources": attr.label_list(allow_files = True, doc = "Go into lib/jvmti-fuzz with their paths."),
    },
)
