#!/usr/bin/env bash
# Copies the built tree to a prefix, with the shared libraries that it needs beyond glibc.
# Bazel passes the tree's command as the first argument.
set -euo pipefail

refuse() {
    echo "install: $1" >&2
    exit 2
}

built=$(realpath --no-symlinks "$1")
shift
usage="use: bazel run //:install -- --prefix DIR"
case $#:${1:-} in
1:--prefix=?*) prefix=${1#--prefix=} ;;
2:--prefix) prefix=$2 ;;
1:--help) echo "$usage" && exit ;;
*) refuse "'$*' names no prefix; $usage" ;;
esac
[ -n "$prefix" ] || refuse "the prefix is empty; $usage"
cd "${BUILD_WORKING_DIRECTORY:-.}"
prefix=$(realpath --canonicalize-missing -- "${prefix/#\~\//${HOME:-}/}")

if ! mkdir -p "$prefix/bin" "$prefix/lib" || [ ! -w "$prefix/bin" ] || [ ! -w "$prefix/lib" ]; then
    refuse "cannot write to '$prefix'; choose another --prefix"
fi
# An earlier copy stays in place until the new one is whole.
staged=$(mktemp -d "$prefix/lib/.jvmti-fuzz-XXXXXX")
trap 'rm -rf "$staged"' EXIT
cp -RL "${built%/bin/*}/lib/jvmti-fuzz" "$staged/lib"
install -m 755 "$built" "$staged/command"

glibc='/(ld-linux[^/]*|lib(c|m|dl|pthread|rt|resolv|util))\.so[^/]*$'
ldd "$built" | sed -n 's/.* => \(\/.*\) (0x[0-9a-f]*)$/\1/p' | grep -Ev "$glibc" |
    while IFS= read -r library; do
        strip --strip-debug -o "$staged/lib/${library##*/}" "$library"
    done
chmod -R u+w,a+rX "$staged/lib"

# The library path goes on to the builder's cache. End it after the bundled folder.
bundled="\$ORIGIN/../lib/jvmti-fuzz"
if match=$(grep -aboF -m1 "$bundled:" "$staged/command"); then
    printf '\0' | dd of="$staged/command" bs=1 seek=$((${match%%:*} + ${#bundled})) conv=notrunc status=none
fi

rm -rf "$prefix/lib/jvmti-fuzz"
mv "$staged/lib" "$prefix/lib/jvmti-fuzz"
mv -f "$staged/command" "$prefix/bin/jvmti-fuzz"
echo "Installed $prefix/bin/jvmti-fuzz" >&2
