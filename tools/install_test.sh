#!/usr/bin/env bash
# install_test.sh INSTALLER COMMAND TARBALL: both kinds of installed copy stand on their own.
set -euo pipefail

installer=$PWD/$1 built=$PWD/$2 tarball=$PWD/$3
export BUILD_WORKING_DIRECTORY=$TEST_TMPDIR
glibc='^(linux-vdso|ld-linux.*|lib(c|m|dl|pthread|rt|resolv|util))\.so'

fail() {
    echo "FAILED: $1" >&2
    exit 1
}

check_copy() {
    local prefix=$TEST_TMPDIR/$1 name place file
    env -i "$prefix/bin/jvmti-fuzz" --help | grep merge >/dev/null || fail "$prefix does not run"
    [ -z "$(find "$prefix" -type l -o -name '.jvmti-fuzz-*')" ] || fail "$prefix holds a link"
    readelf -d "$prefix/bin/jvmti-fuzz" | grep -F ": [\$ORIGIN/../lib/jvmti-fuzz]" >/dev/null ||
        fail "the command looks for libraries outside $prefix"
    while read -r name _ place; do
        [[ ${name##*/} =~ $glibc || $place == "$prefix"/* ]] || fail "$name comes from $place"
    done < <(ldd "$prefix/bin/jvmti-fuzz")
    while IFS= read -r file; do
        cmp "${built%/bin/*}/$file" "$prefix/$file"
    done < <(cd "${built%/bin/*}" && find -L lib -type f)
}

"$installer" "$built" --prefix "a b/c"
touch "$TEST_TMPDIR/a b/c/lib/jvmti-fuzz/old" "$TEST_TMPDIR/a b/c/lib/other"
"$installer" "$built" "--prefix=a b/c"
[ ! -e "$TEST_TMPDIR/a b/c/lib/jvmti-fuzz/old" ] || fail "a file of the earlier copy stayed"
[ -e "$TEST_TMPDIR/a b/c/lib/other" ] || fail "another program's file went"
mv "$TEST_TMPDIR/a b" "$TEST_TMPDIR/moved here"
check_copy "moved here/c"

tar -xf "$tarball" -C "$TEST_TMPDIR"
check_copy jvmti-fuzz

for arguments in "" --prefix "--prefix /dev/null/x" "--prefx a"; do
    status=0
    # shellcheck disable=SC2086 # split on purpose
    "$installer" "$built" $arguments || status=$?
    [ "$status" = 2 ] || fail "'$arguments' gave status $status"
done

# What a JVM loads must not bring a library into it.
while IFS= read -r agent; do
    while read -r name; do
        [[ $name =~ $glibc ]] || fail "$agent needs $name"
    done < <(readelf -d "$agent" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p')
done < <(find -L "${built%/bin/*}/lib" -name '*.so' -not -name '*afl*')
