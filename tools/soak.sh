#!/usr/bin/env bash
# A run as a Bazel test. Bazel supplies the first two arguments; the rest, from --test_arg, are options
# of `run`, after an optional target.
set -euo pipefail

command=$1
default_jdk=$(dirname "$(dirname "$(realpath "$2")")")
shift 2
target=mixed
if [[ $# -gt 0 && $1 != -* ]]; then
    target=$1
    shift
fi
[[ " $* " == *" --jdk"[\ =]* ]] || set -- --jdk "$default_jdk" "$@"

[ -z "${TEST_SHARD_STATUS_FILE:-}" ] || touch "$TEST_SHARD_STATUS_FILE"
touch "$TEST_PREMATURE_EXIT_FILE"

# TEST_RANDOM_SEED is the same every night, so the seed is left to the run. The run number counts as
# part of the shard, which matters where the user gives a --seed.
shards=${TEST_TOTAL_SHARDS:-1}
run=${TEST_RUN_NUMBER:-1}
part=$(((run - 1) * shards + ${TEST_SHARD_INDEX:-0}))/$((run * shards))
# A hang that begins at the last moment still has to be confirmed and reported.
seconds=$((TEST_TIMEOUT > 60 ? TEST_TIMEOUT - 30 : TEST_TIMEOUT / 2))

status=0
TMPDIR=$TEST_TMPDIR "$command" run "$target" --duration "${seconds}s" --shard "$part" \
    --out "$TEST_UNDECLARED_OUTPUTS_DIR/soak" --junit "$XML_OUTPUT_FILE" "$@" || status=$?
if [ "$status" -ge 2 ] && [ -n "${TEST_INFRASTRUCTURE_FAILURE_FILE:-}" ]; then
    printf 'jvmti-fuzz\nThe harness or its set-up failed with exit status %s.\n' "$status" \
        >"$TEST_INFRASTRUCTURE_FAILURE_FILE"
fi
rm "$TEST_PREMATURE_EXIT_FILE"
exit "$status"
