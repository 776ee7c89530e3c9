load(":targets.bzl", "fuzz_target")

[fuzz_target(name = name) for name in [
    "frame_pop",
    "suspend",
    "stop_thread",
    "attach",
    "heap",
    "mixed",
]]
