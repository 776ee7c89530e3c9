# Turns the output of `bazel aquery` into compile_commands.json, with one entry for each source.
[
  .actions[].arguments
  | .[index("-c") + 1] as $source
  | ($checkout + "/" + $source) as $file
  | {
      directory: $root,
      file: $file,
      # The flags that are left out are known to GCC alone.
      arguments: map(
        select(test("^-f(no-canonical-system-headers)$|^-W(no-free-nonheap|unused-but-set-param)") | not)
        | if . == $source then $file else . end
      )
    }
]
| unique_by(.file)
