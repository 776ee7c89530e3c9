"""Stands in for rules_java, whose tools Bazel would download. See //tools:java.bzl."""

def rules_java_dependencies():
    pass

def rules_java_toolchains():
    pass
