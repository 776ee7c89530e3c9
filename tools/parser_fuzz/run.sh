#!/usr/bin/env bash
# Fuzzes one parser with libFuzzer under ASan and UBSan. Needs clang 19 or later, which CLANG may name.
# Usage: tools/parser_fuzz/run.sh PARSER [SECONDS [LIBFUZZER-OPTION]...]
set -euo pipefail
shopt -s nullglob
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

export PARSER=${1:?name a parser from the table in tools/parser_fuzz/parsers.c}
out=fuzz-out/parsers/$PARSER

./bazelw build --config=sanitize --platform_suffix=libfuzzer --repo_env=CC="${CLANG:-clang}" \
    --copt=-fsanitize=fuzzer-no-link //tools/parser_fuzz
mkdir -p "$out/corpus"
cp corpus/*.txt corpus/*/*.plan tools/parser_fuzz/*.plan fuzz/diagnose/triage/testdata/*.{txt,jtr} \
    fuzz/cli/testdata/folder-1/findings/*85606f774a/finding.json "$out/corpus"
G_SLICE=always-malloc G_DEBUG=fatal-criticals exec bazel-bin/tools/parser_fuzz/parser_fuzz \
    -max_total_time="${2:-180}" -timeout=5 -max_len=6000 -artifact_prefix="$out/" "${@:3}" "$out/corpus"
