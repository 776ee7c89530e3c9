#!/usr/bin/env bash
# Lets afl-fuzz choose the plans of a run. Bazel supplies the first two arguments.
set -euo pipefail

if [ $# -lt 5 ] || ! command -v afl-fuzz >/dev/null; then
    echo "Usage: bazel run //fuzz:afl_fuzz -- TARGET DIR SECONDS [OPTION of run]..." >&2
    echo "It needs afl-fuzz on PATH; on Debian, install afl++." >&2
    exit 2
fi
command=$(realpath "$1")
mutator=$(realpath "$2")
target=$3 out=$4 seconds=$5
shift 5
cd "${BUILD_WORKING_DIRECTORY:-.}"

plans=${JVMTI_FUZZ_AFL_PLANS:-$(dirname "$command")/../lib/jvmti-fuzz/corpus/$target}
[ -d "$plans" ] || { echo "'$target' is not a target; see 'jvmti-fuzz list'" >&2 && exit 2; }
mkdir -p "$out"
out=$(realpath "$out")

export JVMTI_FUZZ_AFL_TARGET=$target JVMTI_FUZZ_AFL_AIMS=$out/aims.txt
export AFL_CUSTOM_MUTATOR_LIBRARY=$mutator AFL_CUSTOM_MUTATOR_ONLY=1 AFL_DISABLE_TRIM=1
# A race needs two cores, and repeating a plan to measure its stability would only measure chance.
export AFL_NO_AFFINITY=1 AFL_FAST_CAL=1 AFL_AUTORESUME=1
export AFL_SKIP_BIN_CHECK=1 AFL_SKIP_CPUFREQ=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1

# The time limit outlasts the confirmation of a hang, which the run judges itself.
status=0
afl-fuzz -i "$plans" -o "$out/afl" -t 60000 -V "$seconds" -- \
    "$command" run "$target" --out "$out/run" --duration 3650d "$@" || status=$?
rm -f "$out/aims.txt"
# A run that ends itself, as --until does, looks to afl-fuzz like a failure.
[ -e "$out/run/summary.json" ] || exit "$((status == 0 ? 3 : 2))"
"$command" report "$out/run"
