#!/usr/bin/env bash
# dist.sh TARBALL COMMAND FILE...: packs an installed copy, with the FILEs at its top.
set -euo pipefail

tarball=$1 command=$2
shift 2
staged=$(mktemp -d)
trap 'rm -rf "$staged"' EXIT
"$(dirname "$0")/install.sh" "$command" --prefix "$staged/jvmti-fuzz" 2>"$staged/log" ||
    { cat "$staged/log" >&2 && exit 1; }
cp -L --parents "$@" "$staged/jvmti-fuzz"
tar --create --gzip --file "$tarball" --directory "$staged" --sort=name --mtime=2020-01-01Z \
    --owner=0 --group=0 --numeric-owner --mode=u+w,go-w,a+rX jvmti-fuzz
