#!/usr/bin/env bash
# Checks the sources with the pinned linters, which it brings into the per-user cache.
set -euo pipefail

usage() {
    echo "Usage: tools/lint.sh [--fix] [FILE]..."
    echo "Checks the files, or all of them. --fix only formats, in place."
}

fix=false
chosen=()
for argument in "$@"; do
    case $argument in
    --fix) fix=true ;;
    -h | --help) usage && exit ;;
    -*) usage >&2 && exit 2 ;;
    *) chosen+=("$(realpath -e "$argument")") || exit 2 ;;
    esac
done

cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=tools/cache.sh
. tools/cache.sh
linters=$(ensure_recipe linters)/bin

# each PATTERN COMMAND...: runs COMMAND on the files that match PATTERN, if there are any.
each() {
    local pattern=$1 file
    shift
    git ls-files --cached --others --exclude-standard -z -- "${chosen[@]}" |
        while IFS= read -rd '' file; do
            if [[ $file =~ $pattern && -f $file ]]; then printf '%s\0' "$file"; fi
        done | xargs -0 --no-run-if-empty "$@"
}

formatted='\.(c|h|java)$'
starlark='(^|/)(BUILD|WORKSPACE)$|\.bzl$'
shell='\.(sh|sbatch)$|^bazelw$|^\.ci/run$'

if $fix; then
    each "$formatted" "$linters/clang-format" -i
    each "$starlark" "$linters/buildifier" -lint=off
    exit
fi

# The build comes first, because some sources include generated files.
write_compile_commands() {
    local quiet=(--noshow_progress '--ui_event_filters=-info') root
    ./bazelw build "${quiet[@]}" --show_result=0 //... &&
        root=$(./bazelw info "${quiet[@]}" execution_root) &&
        ./bazelw aquery "${quiet[@]}" --output=jsonproto \
            'mnemonic(CppCompile, //... + //tools/parser_fuzz)' |
        "$linters/jq" --arg root "$root" --arg checkout "$PWD" -f tools/compile_commands.jq \
            >compile_commands.json
}

# check_layers OBJECT...: tsort names the files of a circle in their calls, and fails.
check_layers() {
    [ $# != 0 ] && ls "$@" >/dev/null || return
    join -j2 -o1.1,2.1 <(symbols -u "$@") <(symbols -g --defined-only "$@") | tsort >/dev/null
}

symbols() {
    nm -A "$@" | sed -E 's/\.o:.* / /' | sort -k2
}

# objects PACKAGE SUFFIX: those of the present sources, but for tests.
objects() {
    local source
    git ls-files -- "$1/*.c" | grep -Ev '_test\.c$|/flaky/|/test[a-z]*/|/mutator\.c$' |
        while IFS= read -r source; do
            local found=("bazel-bin/${source%/*}"/_objs/*/"$(basename "$source" .c)$2")
            echo "${found[0]}"
        done
}

status=0
each "$formatted" "$linters/clang-format" --dry-run --Werror || status=1
# Bazel 7 has the C and shell rules built in, and loading them would download them.
each "$starlark" "$linters/buildifier" -mode=check -lint=warn \
    -warnings=-native-cc-binary,-native-cc-library,-native-cc-test,-native-sh-binary,-native-sh-test ||
    status=1
each "$shell" "$linters/shellcheck" --external-sources || status=1
write_compile_commands &&
    each '\.c$' --max-args=4 --max-procs="$(nproc)" "$linters/clang-tidy" --quiet -p . || status=1
mapfile -t controller < <(objects agents/controller .pic.o)
mapfile -t driver < <(objects fuzz .o)
check_layers "${controller[@]}" && check_layers "${driver[@]}" || status=1
[ "$status" = 0 ] || echo "lint: failed; tools/lint.sh --fix mends the formatting" >&2
exit "$status"
