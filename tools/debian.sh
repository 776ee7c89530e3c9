# shellcheck shell=bash
# A small Debian unstable in the cache, for what Debian 12 and conda-forge lack. Needs root,
# debootstrap and patchelf. Sourced after cache.sh.

system=${cache:?}/debian-unstable

create_system() {
    debootstrap --variant=minbase sid "$system" >/dev/null &&
        cp /etc/hosts /etc/resolv.conf "$system/etc/"
}

# use_system_libraries PATH PROGRAM...: has programs find their libraries on PATH and in that system.
use_system_libraries() {
    local path=$1 loader program
    shift
    loader=$(find "$system/usr/lib" -mindepth 2 -maxdepth 2 -name 'ld-linux-*' -type f)
    for program in "$@"; do
        patchelf --set-interpreter "$loader" --force-rpath --set-rpath "$path:${loader%/*}" "$program" ||
            return
    done
}

ensure_environment "$system" create_system
