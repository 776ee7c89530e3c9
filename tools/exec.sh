#!/bin/sh
# Lets a Bazel label stand for a command with fixed first arguments.
exec "$@"
